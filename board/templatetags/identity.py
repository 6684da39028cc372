from django import template

from accounts import site_settings
from accounts.site_settings import SiteSettings
from board import identity
from board.models import Page

register = template.Library()


@register.simple_tag
def icon(site: SiteSettings | None, name: str) -> str:
    return identity.icon_url(site or site_settings.last_read(), name)


@register.inclusion_tag("board/site/_own_rules.html")
def own_rules(game: str) -> dict[str, object]:
    return {"pages": Page.objects.filter(rulebook=game).exclude(text="")}
