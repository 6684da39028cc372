from typing import Any

from django.db import migrations

from board.images.animal_portraits import code_for


def draw(apps: Any, schema_editor: Any) -> None:
    seats = apps.get_model("board", "Seat").objects.filter(fight__game="gank")
    characters = apps.get_model("gank", "Character").objects
    by_address = {
        f"/gank/characters/{pk}/": code_for(species or name, colours)
        for pk, name, species, colours in characters.values_list("pk", "name", "species", "colours")
    }
    drawn = [
        seats.model(pk=pk, portrait_code=code)
        for pk, name, address in seats.values_list("pk", "name", "sheet_url")
        if (code := by_address.get(address, code_for(name, name)))
    ]
    seats.model.objects.bulk_update(drawn, ["portrait_code"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [("board", "0026_fill_catching_up"), ("gank", "0012_biography")]

    operations = [migrations.RunPython(draw, migrations.RunPython.noop)]
