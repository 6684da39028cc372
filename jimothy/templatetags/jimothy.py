from django import template

from board.markup.dialect import LONGEST_POST
from jimothy.message_board import plain
from jimothy.models import BoardPost
from jimothy.rules.damage import written

register = template.Library()
register.filter(written)


@register.filter
def own_words(post: BoardPost) -> str:
    """In full, without its tags or what it quotes."""
    if post.is_taken_down:
        return "(Taken down on NationStates.)"
    return plain.excerpt(post.text, LONGEST_POST)
