from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("gank", "0018_owner_index"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="character",
            name="ranked",
        ),
        migrations.AddIndex(
            model_name="character",
            index=models.Index(
                condition=models.Q(("campaign", None)),
                fields=["-ranking", "id", "status"],
                name="ranked",
            ),
        ),
    ]
