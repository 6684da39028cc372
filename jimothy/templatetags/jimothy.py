from django import template

from board.markup.parser import LONGEST_POST
from jimothy.models import RmbPost
from jimothy.rmb.reader import normalize
from jimothy.rules.damage import written

register = template.Library()
register.filter(written)


@register.filter
def own_words(post: RmbPost) -> str:
    """In full, without its tags or what it quotes."""
    if post.is_taken_down:
        return "(Taken down on NationStates.)"
    return normalize.excerpt(post.text, LONGEST_POST)
