from collections.abc import Callable
from typing import TypeVar

View = TypeVar("View", bound=Callable[..., object])


def download_view(view: View) -> View:
    """Marks a view that streams at its reader's pace. `serve` gives those their own threads."""
    vars(view)["is_download"] = True
    return view


def is_download(view: object) -> bool:
    return getattr(view, "is_download", False)
