from django import template

from board.markup.parser import LONGEST_POST
from jimothy.models import RmbPost
from jimothy.rmb.reader import normalize
from jimothy.rules.damage import written

register = template.Library()
register.filter(written)


@register.filter
def own_words(post: RmbPost) -> str:
    """The post's full text, without its tags or quotations."""
    return normalize.excerpt(post.text, LONGEST_POST, is_taken_down=post.is_taken_down)
