from django.apps import AppConfig
from django.urls import reverse

from jimothy import names


class JimothyConfig(AppConfig):
    name = "jimothy"

    def ready(self) -> None:
        from board import games, markup
        from jimothy.game import Jimothy

        games.register(Jimothy())
        markup.add_link_tag("nation", lambda name: _page("jimothy:nation", name))
        markup.add_link_tag("region", lambda name: _page("jimothy:region", name))


def _page(route: str, name: str) -> str | None:
    return reverse(route, args=[names.to_id(name)]) if names.is_valid(name) else None
