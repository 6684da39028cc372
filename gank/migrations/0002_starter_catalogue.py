import tomllib
from pathlib import Path
from typing import Any

from django.db import migrations

STARTER = Path(__file__).parent.parent / "data" / "starter_catalogue.toml"


def install(apps: Any, schema_editor: Any) -> None:
    StateKind, MoveKind, CatalogueEntry = (
        apps.get_model("gank", name) for name in ("StateKind", "MoveKind", "CatalogueEntry")
    )
    data = tomllib.loads(STARTER.read_text("utf-8"))
    states, moves = {}, {}
    entries: dict[str, Any] = {}
    for row in data["states"]:
        modifiers = row.pop("modifiers", [])
        states[row["name"]] = state = StateKind.objects.create(**row)
        for modifier in modifiers:
            state.modifiers.create(**modifier)
    for row in data["moves"]:
        linked = {key: states[row[key]] for key in ("inflicts", "requires", "enters") if key in row}
        moves[row["name"]] = MoveKind.objects.create(**row | linked)
    for row in data["entries"]:
        plain = {k: v for k, v in row.items() if k not in ("effects", "requires", "paid_in")}
        entry = CatalogueEntry.objects.create(**plain, paid_in=entries.get(row.get("paid_in")))
        entries[entry.slug] = entry
    for row in data["entries"]:
        entry = entries[row["slug"]]
        entry.requires.set(entries[slug] for slug in row.get("requires", []))
        for effect in row.get("effects", []):
            attribute, move = effect.pop("attribute", None), effect.pop("move", None)
            entry.effects.create(
                **effect, attribute=attribute and entries[attribute], move=move and moves[move]
            )


class Migration(migrations.Migration):
    dependencies = [("gank", "0001_initial")]
    operations = [migrations.RunPython(install)]
