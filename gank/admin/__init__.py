from gank.admin import catalogue, characters

__all__ = ["catalogue", "characters"]
