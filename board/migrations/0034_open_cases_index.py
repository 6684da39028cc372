from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("board", "0033_fill_returns_text"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AlterField(
            model_name="case",
            name="is_open",
            field=models.BooleanField(default=True, verbose_name="open"),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(fields=["-is_open", "id"], name="open_cases_first"),
        ),
    ]
