"""The chronicle, as a page and as a file. Both are sent as they are written."""

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.http import HttpRequest, StreamingHttpResponse
from django.template.loader import render_to_string
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from board import access
from board.markup.illustrations import KEY
from board.models import Illustration
from gank.models import Campaign
from gank.services.campaigns import chronicle
from gank.views.campaigns.finding import readable

THE_STORY = "<!-- the story -->"
FACE = re.compile(r'<img class="face [^>]*>')
PICTURE = re.compile(rf'(?<=<img src=")/pictures/{KEY}/small\.webp')
FONT = re.compile(r"@font-face {[^}]*}")


@never_cache
@require_safe
def page(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    campaign = readable(request, pk)
    context = {"campaign": campaign, "scenes": chronicle.scenes(campaign, request.user)}
    frame = render_to_string("gank/campaigns/chronicle.html", context, request)
    return StreamingHttpResponse(_told(frame, campaign, request.user))


@never_cache
@require_safe
def download(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    campaign = readable(request, pk)
    style = FONT.sub("", Path(str(finders.find("site.css"))).read_text("utf-8"))
    context = {"campaign": campaign, "scenes": chronicle.scenes(campaign, request.user)}
    frame = render_to_string("gank/campaigns/chronicle_file.html", context | {"style": style})
    name = f"{slugify(campaign.name, allow_unicode=True) or 'chronicle'}.html"
    return StreamingHttpResponse(
        _standing_alone(_told(frame, campaign, request.user)),
        headers={"Content-Disposition": content_disposition_header(True, name) or ""},
    )


def _told(frame: str, campaign: Campaign, reader: access.Reader) -> Iterator[str]:
    head, _, foot = frame.partition(THE_STORY)
    yield head
    for passage in chronicle.passages(campaign, reader):
        yield render_to_string("gank/campaigns/_passage.html", passage._asdict())
    yield foot


def _standing_alone(parts: Iterable[str]) -> Iterator[str]:
    """Links lead to the site. Each picture is in the file once, and any repeat is the site's."""
    embedded: set[str] = set()
    for part in parts:
        html = FACE.sub("", part).replace('<a href="/', f'<a href="{settings.SITE_URL}/')
        done = 0
        for found in PICTURE.finditer(html):
            key, source = found[1], settings.SITE_URL + found[0]
            stored = Illustration.objects.filter(key=key).values_list("small", flat=True)
            if key not in embedded and (data := stored.first()):
                source = f"data:image/webp;base64,{b64encode(data).decode()}"
            embedded.add(key)
            yield html[done : found.start()] + source
            done = found.end()
        yield html[done:]
