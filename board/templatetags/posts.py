from django import template

from board.images import default_avatars
from board.search import index
from board.threads import rendering, unread

register = template.Library()
register.filter(index.excerpt)
register.simple_tag(rendering.render_posts)
register.simple_tag(unread.mark, name="mark_unread")
register.simple_tag(default_avatars.of, name="avatar")
