from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jimothy", "0006_fetch_svg_flags"),
    ]

    operations = [
        migrations.AddField(
            model_name="region",
            name="lore",
            field=models.TextField(blank=True, verbose_name="welcome"),
        ),
        migrations.AddField(
            model_name="region",
            name="lore_html",
            field=models.TextField(blank=True),
        ),
    ]
