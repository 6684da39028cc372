import re

from django.conf import settings

from board.models import Outgoing

MARKUP = re.compile(r"([\\*_~`|<>\[\]()#:-])")


def say(text: str, path: str, *, ping: str = "") -> None:
    """`text` holds users' words, so it is escaped, and only the one named can be pinged."""
    if not settings.DISCORD_WEBHOOK:
        return
    plain = MARKUP.sub(r"\\\1", text[:800]).replace("@", "@\u200b")
    content = f"{f'<@{ping}> ' if ping else ''}{plain} <{settings.SITE_URL}{path}>"
    mentions = {"parse": [], "users": [ping] if ping else []}
    payload = {"content": content, "allowed_mentions": mentions}
    Outgoing.objects.create(channel=Outgoing.Channel.DISCORD, payload=payload)
