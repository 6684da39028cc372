from datetime import timedelta
from typing import Any

from django.db import migrations, models


def mark_builds(apps: Any, schema_editor: Any) -> None:
    """A build's lines were written in one go: a sheet's first, or those after it was taken apart."""
    lines, ids, starts = apps.get_model("gank", "LedgerLine").objects, [], {}
    rows = lines.order_by("pk").values_list("pk", "character", "reason", "encounter", "at")
    for pk, character, reason, encounter, at in rows.iterator():
        if character not in starts or reason == "The build was taken apart":
            starts[character] = at
        if encounter is None and at - starts[character] < timedelta(seconds=1):
            ids.append(pk)
    for first in range(0, len(ids), 500):
        lines.filter(pk__in=ids[first : first + 500]).update(of_the_build=True)


class Migration(migrations.Migration):
    dependencies = [
        ("gank", "0005_withdrawn_entries"),
    ]

    operations = [
        migrations.AddField(
            model_name="ledgerline",
            name="of_the_build",
            field=models.BooleanField(default=False),
        ),
        migrations.RunPython(mark_builds, migrations.RunPython.noop),
    ]
