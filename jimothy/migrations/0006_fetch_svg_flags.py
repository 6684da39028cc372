from typing import Any

from django.db import migrations


def forget_addresses(apps: Any, schema_editor: Any) -> None:
    """SVG flags were noted but never drawn. With no address, the next look fetches each."""
    apps.get_model("jimothy", "Nation").objects.filter(flag_url__iendswith=".svg").update(
        flag_url=""
    )


class Migration(migrations.Migration):
    dependencies = [("jimothy", "0005_removable_words")]
    operations = [migrations.RunPython(forget_addresses)]
