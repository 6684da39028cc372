from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("board", "0031_search_row"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="notification",
            name="returns_text",
            field=models.BooleanField(default=False, serialize=False),
        ),
        migrations.AddIndex(
            model_name="fight",
            index=models.Index(
                condition=models.Q(("practice", True)), fields=["thread"], name="practice_fights"
            ),
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(fields=["player", "thread", "id"], name="about_a_thread"),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("deleted_at", None), ("hidden", False)),
                fields=["thread", "number"],
                name="posts_to_read",
            ),
        ),
    ]
