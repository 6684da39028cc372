from importlib import import_module

from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class BoardConfig(AppConfig):
    name = "board"

    def ready(self) -> None:
        autodiscover_modules("game")  # each registers its Game
        import_module("board.inbox.push_views")  # which listens for sign-ins
