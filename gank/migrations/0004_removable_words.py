from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("gank", "0003_narrators_gifts"),
    ]

    operations = [
        migrations.AlterField(
            model_name="feat",
            name="circumstance",
            field=models.CharField(),
        ),
    ]
