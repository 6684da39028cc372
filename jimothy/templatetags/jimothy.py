from django import template

from jimothy.rules.damage import written

register = template.Library()
register.filter(written)
