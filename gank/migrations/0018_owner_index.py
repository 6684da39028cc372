from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("board", "0031_search_row"),
        ("gank", "0017_latest_seats_index"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddIndex(
            model_name="character",
            index=models.Index(fields=["campaign", "owner"], name="characters_of_a_player"),
        ),
    ]
