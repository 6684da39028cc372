"""The help pages. Each is one section of the player's manual, docs/playing.md."""

import re
from functools import cache
from typing import NamedTuple

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.safestring import mark_safe
from django.utils.text import slugify
from django.views.decorators.http import require_safe
from markdown_it import MarkdownIt

SECTION = re.compile(r"^## (.+)\n", re.MULTILINE)
LINK_TO_A_SECTION = re.compile(r"\]\(#([\w-]+)\)")


class Page(NamedTuple):
    title: str
    html: str


@require_safe
def help_page(request: HttpRequest, slug: str = "") -> HttpResponse:
    if slug not in pages():
        raise Http404
    context = {"page": pages()[slug], "slug": slug, "pages": pages()}
    return render(request, "broadside/help.html", context)


@cache
def pages() -> dict[str, Page]:
    """By slug. The text before the first section is the first page, whose slug is empty."""
    text = (settings.ASSET_DIR / "docs/playing.md").read_text("utf-8").partition("\n")[2]
    text = LINK_TO_A_SECTION.sub(lambda link: f"]({reverse('help', args=[link[1]])})", text)
    start, *parts = SECTION.split(text)
    markdown = MarkdownIt("js-default")

    def page(title: str, body: str) -> Page:
        return Page(title, mark_safe(markdown.render(body.replace("\n### ", "\n## "))))

    sections = zip(parts[::2], parts[1::2], strict=True)
    return {"": page("Help", start)} | {slugify(name): page(name, body) for name, body in sections}
