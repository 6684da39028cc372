import tomllib
from pathlib import Path
from typing import Any

from django.db import migrations
from django.db.models import Q

ADDITIONS = Path(__file__).parent.parent / "data" / "party_catalogue.toml"


def add_entries(apps: Any, schema_editor: Any) -> None:
    """Whatever a moderator or a narrator has already given one of these names is left alone."""
    moves, entries = (apps.get_model("gank", it).objects for it in ("MoveKind", "CatalogueEntry"))
    data = tomllib.loads(ADDITIONS.read_text("utf-8"))
    entry_rows = {row["name"]: row for row in data["entries"]}
    for row in data["moves"]:
        entry, named = entry_rows.get(row["name"]), Q(name__iexact=row["name"])
        is_taken = entry and entries.filter(named | Q(slug=entry["slug"])).exists()
        if is_taken or moves.filter(named).exists():
            continue
        move = moves.create(**row)
        if entry:
            entries.create(**entry).effects.create(kind="move", move=move)


def keep_numbers_shown(apps: Any, schema_editor: Any) -> None:
    apps.get_model("gank", "Campaign").objects.update(hides_numbers=False)


class Migration(migrations.Migration):
    dependencies = [("gank", "0014_party_play")]

    operations = [migrations.RunPython(add_entries), migrations.RunPython(keep_numbers_shown)]
