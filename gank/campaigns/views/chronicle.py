"""The chronicle, as a page and as a file. Both are streamed."""

import re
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

from board.images.post_images import with_pictures_inline
from board.threads import rendering
from gank.campaigns import chronicle
from gank.campaigns.views.lookups import readable
from gank.models import Campaign

THE_STORY = "<!-- the story -->"
AVATAR = re.compile(r'<img class="face [^>]*>')
FONT = re.compile(r"@font-face {[^}]*}")


@never_cache
@require_safe
def page(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    campaign = readable(request, pk)
    context = _context(request, campaign)
    frame = render_to_string("gank/campaigns/chronicle.html", context, request)
    return StreamingHttpResponse(_render(request, frame, campaign))


@never_cache
@require_safe
def download(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    campaign = readable(request, pk)
    style = FONT.sub("", Path(str(finders.find("site.css"))).read_text("utf-8"))
    context = _context(request, campaign) | {"style": style}
    frame = render_to_string("gank/campaigns/chronicle_file.html", context)
    name = f"{slugify(campaign.name, allow_unicode=True) or 'chronicle'}.html"
    return StreamingHttpResponse(
        _self_contained(_render(request, frame, campaign)),
        headers={"Content-Disposition": content_disposition_header(True, name) or ""},
    )


def _wants_whispers(request: HttpRequest) -> bool:
    return request.GET.get("whispers") == "1"


def _context(request: HttpRequest, campaign: Campaign) -> dict[str, object]:
    has_whispers = chronicle.has_whispers(campaign, request.user)
    return {
        "campaign": campaign,
        "scenes": chronicle.scenes(campaign, request.user),
        "has_whispers": has_whispers,
        "with_whispers": has_whispers and _wants_whispers(request),
    }


def _render(request: HttpRequest, frame: str, campaign: Campaign) -> Iterator[str]:
    head, _, foot = frame.partition(THE_STORY)
    yield head
    for batch in chronicle.batches(campaign, request.user, with_whispers=_wants_whispers(request)):
        posts = (post for passage in batch for post in passage.posts)
        html = dict(rendering.render_each(posts, "board/fights/_story_post.jinja"))
        context = {"passages": batch, "html": html}
        yield render_to_string("gank/campaigns/_passages.jinja", context, using="jinja2")
    yield foot


def _self_contained(parts: Iterable[str]) -> Iterator[str]:
    """Make links absolute, inline the pictures, and drop the avatars."""
    for part in parts:
        html = AVATAR.sub("", part).replace('<a href="/', f'<a href="{settings.SITE_URL}/')
        yield from with_pictures_inline(html)
