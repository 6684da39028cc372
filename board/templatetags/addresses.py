"""Stands in for Django's `url` tag, and remembers. A page asks for some thirty addresses."""

from functools import lru_cache

from django import template
from django.template import defaulttags
from django.template.base import Parser, Token
from django.urls import reverse
from django.utils.html import escape

register = template.Library()


class Address(defaulttags.URLNode):
    def render(self, context: template.Context) -> str:
        arguments = tuple(str(each.resolve(context)) for each in self.args)
        address = remembered_address(self.view_name.resolve(context), arguments)
        return escape(address) if context.autoescape else address


@lru_cache(maxsize=4096)
def remembered_address(route: str, arguments: tuple[str, ...]) -> str:
    return reverse(route, args=arguments)


@register.tag
def url(parser: Parser, token: Token) -> defaulttags.URLNode:
    node = defaulttags.url(parser, token)
    return node if node.kwargs or node.asvar else Address(node.view_name, node.args, {}, None)
