"""One post: its history and what can be done with it."""

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.models import User, signed_in
from board import access
from board.models import Post
from board.threads import editing
from board.threads.forms import PostForm
from board.web.form_pages import form_page, posted


@require_safe
def options(request: HttpRequest, pk: int) -> HttpResponse:
    """These are kept off the post itself, which is rendered once for every reader."""
    post = access.get_or_404(request.user, Post, pk=pk)
    post.is_heard = True
    context: dict[str, object] = {"post": post, "posts": [post], "thread": post.thread}
    if isinstance(player := request.user, User):
        context["may_dispute"] = access.may_dispute(player, post)
        context["may_appeal"] = hasattr(post, "ruling") and not access.why_no_appeal(
            player, post.ruling
        )
        context["may_edit"] = access.may_edit(player, post)
    return render(request, "board/post.html", context)


@login_required
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    post, player = access.get_or_404(request.user, Post, pk=pk), signed_in(request)
    if post.author != player or (request.method != "POST" and not access.may_edit(player, post)):
        raise PermissionDenied("You can edit only your own prose, while it is on show.")
    return form_page(
        request,
        PostForm(posted(request), initial={"text": post.text}),
        lambda data: editing.edit(player=player, post=post, **data),
        title=f"Edit post {post.number}",
        intro="Whoever reads it can read the earlier versions. A move never changes.",
        button="Save",
    )
