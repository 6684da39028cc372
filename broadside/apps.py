from importlib import import_module

from django.apps import AppConfig


class BroadsideConfig(AppConfig):
    name = "broadside"

    def ready(self) -> None:
        import_module("broadside.pages.delete_account")  # the scheduler must know its job
