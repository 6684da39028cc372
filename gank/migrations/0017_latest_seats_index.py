from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("board", "0031_search_row"),
        ("gank", "0016_own_site"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="combatant",
            index=models.Index(
                fields=["character", "seat_ptr"], name="gank_combat_charact_1c836b_idx"
            ),
        ),
    ]
