from django import template

from accounts import site_settings
from jimothy.models import Nation

register = template.Library()


@register.inclusion_tag("jimothy/importing/_offer.html")
def offer_the_roster() -> dict[str, object]:
    is_on = "jimothy" not in site_settings.current().games_off
    return {"has_unclaimed": is_on and Nation.objects.unclaimed().exists()}
