from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jimothy", "0004_exact_penalties"),
    ]

    operations = [
        migrations.AlterField(
            model_name="nation",
            name="full_name",
            field=models.CharField(blank=True),
        ),
        migrations.AlterField(
            model_name="region",
            name="embassy_request",
            field=models.CharField(blank=True, verbose_name="request"),
        ),
        migrations.AlterField(
            model_name="war",
            name="seen_proof",
            field=models.CharField(blank=True),
        ),
    ]
