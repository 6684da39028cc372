from django import template

from broadside.doctor import machine

register = template.Library()
register.simple_tag(machine.backups, name="state_of_backups")
