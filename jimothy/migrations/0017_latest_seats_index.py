from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("board", "0031_search_row"),
        ("jimothy", "0016_mark_roster_nations"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="belligerent",
            index=models.Index(
                fields=["nation", "seat_ptr"], name="jimothy_bel_nation__10d43e_idx"
            ),
        ),
    ]
