import django.db.models.functions.text
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0014_expire_stored_tasks"),
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="user",
            index=models.Index(
                models.OrderBy(models.F("is_superuser"), descending=True),
                models.OrderBy(models.F("is_staff"), descending=True),
                django.db.models.functions.text.Lower("username"),
                name="moderators_first",
            ),
        ),
    ]
