from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class BoardConfig(AppConfig):
    name = "board"

    def ready(self) -> None:
        autodiscover_modules("game")  # each registers its Game
