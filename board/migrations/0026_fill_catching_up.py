from typing import Any

from django.db import migrations
from django.db.models import BigIntegerField, OuterRef, Subquery, Value
from django.db.models.functions import Cast, StrIndex, Substr

PREFIX = "/threads/"


def fill(apps: Any, schema_editor: Any) -> None:
    user = apps.get_model("accounts", "User")
    member, notification, post, thread = (
        apps.get_model("board", name) for name in ("Member", "Notification", "Post", "Thread")
    )
    signed_up = user.objects.filter(pk=OuterRef("player")).values("date_joined")
    member.objects.update(joined_at=Subquery(signed_up))

    signed = post.objects.filter(thread=OuterRef("pk"), author__is_active=True, is_whisper=False)
    thread.objects.update(last_poster=Subquery(signed.order_by("-number").values("author")[:1]))

    rest = Substr(OuterRef("path"), len(PREFIX) + 1)
    in_path = Cast(Substr(rest, 1, StrIndex(rest, Value("/")) - 1), BigIntegerField())
    notification.objects.filter(path__regex=rf"^{PREFIX}[0-9]+/").update(
        thread=Subquery(thread.objects.filter(pk=in_path).values("pk"))
    )


class Migration(migrations.Migration):
    dependencies = [("board", "0025_catching_up")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
