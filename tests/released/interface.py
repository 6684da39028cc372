"""Prints a release's public functions and classes, with their parameters.

Run it by its path, with the release's own Python, and keep the output as `interface.txt`.
"""

import inspect
import os
import pkgutil
import re
from importlib import import_module

import django

APPS = ("accounts", "board", "broadside", "gank", "jimothy")
NOT_PROMISED = re.compile(r"\.(views|forms|admin\w*|choices|templatetags|demo|migrations)\b")


def parameters(thing):
    """As in a signature: `=` marks one with a default, and `*` those taken by keyword only."""
    try:
        found = inspect.signature(thing).parameters.values()
    except ValueError:  # an exception, which takes what any exception does
        return []
    return [
        "*" * (each.kind == each.KEYWORD_ONLY) + each.name + "=" * (each.default is not each.empty)
        for each in found
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]


def public(module):
    for name, thing in vars(module).items():
        is_code = inspect.isclass(thing) or inspect.isroutine(inspect.unwrap(thing))
        is_ours = is_code and getattr(thing, "__module__", None) == module.__name__
        if (
            is_code
            and not name.startswith("_")
            and (is_ours or name in vars(module).get("__all__", ()))
        ):
            yield name, thing


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "broadside.settings"
    django.setup()
    for app in APPS:
        for info in pkgutil.walk_packages(import_module(app).__path__, f"{app}."):
            if not NOT_PROMISED.search(info.name):
                for name, thing in public(import_module(info.name)):
                    print(f"{info.name}.{name}", *parameters(thing))
