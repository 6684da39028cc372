from typing import Any

from django import template

from board.images import default_avatars
from board.search import index
from board.threads import rendering

register = template.Library()
register.filter(index.excerpt)
register.simple_tag(rendering.render_posts)


@register.simple_tag
def avatar(kind: str, who: Any) -> str:
    return default_avatars.of(kind, who.name, who.picture_id)
