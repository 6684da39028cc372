from django.apps import AppConfig


class GankConfig(AppConfig):
    name = "gank"

    def ready(self) -> None:
        from board import games
        from gank.game import Gank

        games.register(Gank())
