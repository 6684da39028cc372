"""Serves the functions and classes of earlier releases under the names that they had then.

None of our own code uses these. The table names today's code in strings, so that importing this
package loads nothing else, and the rules still load no Django.
"""

import sys
from functools import partial
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pkgutil import resolve_name as _at
from types import ModuleType
from typing import Any

from board.old_names.table import OLD_NAMES


def _look_up(module: str, name: str) -> Any:
    names = OLD_NAMES[module]
    if name == "__all__":
        moved = vars(_at(names.get("*") or module)) if names.get("*", module) else {}
        return [each for each in (*moved, *names) if each.isidentifier() and each[0] != "_"]
    if name not in names and (not names.get("*") or name.startswith("__")):
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    found = names.get(name) or f"{names['*']}:{name}"
    return (
        _at(found) if isinstance(found, str) else found() if isinstance(found, partial) else found
    )


class _Gone(Loader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(_look_up, module.__name__)
        for name in (name for name in OLD_NAMES[module.__name__] if "." in name):
            owner, attribute = name.split(".")
            setattr(getattr(module, owner), attribute, OLD_NAMES[module.__name__][name])


class _StillHere(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _Gone().exec_module(module)


class _Finder(MetaPathFinder):
    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if name not in OLD_NAMES:
            return None
        if "*" in OLD_NAMES[name]:
            return ModuleSpec(name, _Gone(), is_package=True)
        if (spec := PathFinder.find_spec(name, path)) and spec.origin:
            spec.loader = _StillHere(name, spec.origin)
        return spec


sys.meta_path.insert(0, _Finder())
