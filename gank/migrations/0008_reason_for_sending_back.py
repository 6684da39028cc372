from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("gank", "0007_campaigns"),
    ]

    operations = [
        migrations.AddField(
            model_name="character",
            name="sent_back_for",
            field=models.TextField(blank=True),
        ),
    ]
