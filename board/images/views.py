"""Uploading, listing, deleting and serving post images."""

from csp.constants import UNSAFE_INLINE
from csp.decorators import csp_update
from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers
from django.views.decorators.http import require_POST, require_safe

from accounts.models import signed_in
from board.forms.confirmation import Question
from board.forms.fields import LineField
from board.forms.pages import attempt, confirmed_press, form_page, posted
from board.images import post_images
from board.images.fields import PictureField
from board.images.serving import picture_response
from board.models import PostImage
from board.referee import counted


class PostImageForm(forms.Form):
    picture = PictureField(box=post_images.LARGE, required=True)
    alt = LineField(
        label="What does it show?", max_length=200, help_text="For readers who cannot see it."
    )


@login_required
def own(request: HttpRequest) -> HttpResponse:
    player, form = signed_in(request), PostImageForm(posted(request), request.FILES or None)
    if "HX-Request" in request.headers:  # the toolbar, which wants the tag
        if form.is_valid():
            with attempt(form):
                picture = post_images.add(player=player, **form.cleaned_data)
                return JsonResponse({"tag": picture.tag})
        errors = (str(error) for each in form.errors.values() for error in each)
        return JsonResponse({"error": " ".join(errors)})
    count, megabytes = post_images.used_by(player)
    return form_page(
        request,
        form,
        lambda data: post_images.add(player=player, **data),
        "board/images/post_images.html",
        then="post_images",
        done="Your picture is added. Copy its tag into a post.",
        title="Your pictures",
        intro=f"You have {count} of {post_images.MOST_PICTURES}, "
        f"in {megabytes:.1f} of {post_images.MOST_MB} MB.",
        button="Add the picture",
        pictures=post_images.kept_by(player).only("key", "alt", "player"),
    )


@require_POST
@login_required
def delete(request: HttpRequest, key: str) -> HttpResponse:
    player = signed_in(request)
    picture = get_object_or_404(player.post_images, key=key, is_deleted=False)
    question = Question(
        words=f"Delete “{picture}”?",
        facts=lambda: {"Your pictures": post_images.kept_by(player).count()},
        game="",
        warning=f"It is in {counted(picture.posts.count(), 'post')}, and cannot be brought back.",
        done="The picture is deleted.",
    )
    pictures = player.post_images.filter(key=key)
    return confirmed_press(request, question, lambda: post_images.delete(pictures), "post_images")


@require_safe
@csp_update({"style-src": [UNSAFE_INLINE]})  # type: ignore[arg-type]  # for a browser's viewer
def show(request: HttpRequest, key: str, size: str) -> HttpResponse:
    """Serves an image. The body of its 404 is a placeholder image, which browsers display."""
    picture = PostImage.objects.filter(key=key).only("player", "is_deleted", size).first()
    data = getattr(picture, size, None)
    if picture and data and (sent := picture_response(request, picture, data)):
        return sent
    gone = HttpResponse(render_to_string("board/images/gone.svg"), "image/svg+xml", status=404)
    add_never_cache_headers(gone)
    return gone
