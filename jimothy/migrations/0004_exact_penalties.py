from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def note_modifiers(apps: Any, schema_editor: Any) -> None:
    """A penalty in force will give back the modifier that its line in the ledger took."""
    lines = apps.get_model("jimothy", "LevelChange").objects
    for penalty in apps.get_model("jimothy", "LevelPenalty").objects.filter(is_over=False):
        taken = lines.filter(nation=penalty.nation_id, levels=-penalty.levels, war=None)
        if line := taken.filter(reason=f"Level penalty: {penalty.reason}").order_by("pk").last():
            penalty.modifier = max(-line.modifier, 0)
            penalty.save(update_fields=["modifier"])


class Migration(migrations.Migration):
    dependencies = [
        ("jimothy", "0003_debts_and_choices"),
    ]

    operations = [
        migrations.AddField(
            model_name="levelpenalty",
            name="ended_advanced",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="levelpenalty",
            name="modifier",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="nation",
            name="region_doubted",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="levelpenalty",
            name="nation",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="penalties",
                to="jimothy.nation",
            ),
        ),
        migrations.RunPython(note_modifiers, migrations.RunPython.noop),
    ]
