from collections.abc import Callable
from typing import TypeVar

View = TypeVar("View", bound=Callable[..., object])


def download_view(view: View) -> View:
    """Marks a view that streams a file. `serve` runs such views in a separate thread pool."""
    vars(view)["is_download"] = True
    return view


def is_download(view: object) -> bool:
    return getattr(view, "is_download", False)
