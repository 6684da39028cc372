"""The pages that show, edit and delete one post, and the page that renames a thread."""

from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from accounts.models import User, signed_in
from board import access, permissions
from board.forms.pages import form_page, posted
from board.forms.recover_text import show_unsent_text
from board.models import Forum, HeldText, Post, Thread
from board.threads import deleting, editing, holding, whispers
from board.threads.forms import PostForm, TitleForm


@require_safe
def options(request: HttpRequest, pk: int) -> HttpResponse:
    """A post with its reader's own actions, which the cached thread page cannot show."""
    post = access.get_or_404(request.user, Post, pk=pk)
    post.is_readable = True
    context: dict[str, object] = {"post": post, "posts": [post], "thread": post.thread}
    if isinstance(player := request.user, User):
        context["may_dispute"] = permissions.may_dispute(player, post)
        ruling = getattr(post, "ruling", None)
        context["may_appeal"] = bool(ruling and not permissions.why_no_appeal(player, ruling))
        context["may_edit"] = permissions.may_edit(player, post) and not permissions.is_suspended(
            player
        )
        context["may_delete"] = not permissions.why_no_delete(player, post)
        context["revisions"] = access.readable(player, post.revisions.all())
    return render(request, "board/threads/post.html", context)


@login_required
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    post, player = access.get_or_404(request.user, Post, pk=pk), signed_in(request)
    if post.author != player or (
        request.method != "POST" and not permissions.may_edit(player, post)
    ):
        raise PermissionDenied("You can edit only your own prose, while it is on show.")
    if post.deleted_at:
        return show_unsent_text(request, "403.html", 403, exception="You have deleted this post.")

    def save(data: dict[str, Any]) -> Post | HeldText:
        edit = partial(editing.edit, player=player, post=post, **data)
        return holding.or_hold(edit, player, **data, **holding.place_of(post))

    narrators = ", the narrators" if post.thread.forum.has_members else ""
    return form_page(
        request,
        PostForm(posted(request), initial={"text": post.text}),
        save,
        title=f"Edit post {post.number}",
        intro="Words that you take out also go from quotations of this post, for good. "
        f"Only you{narrators} and the moderators can read its earlier versions."
        + (" Its move stays as it is." if post.kind == Post.Kind.TURN else ""),
        button="Save",
        readers=whispers.readers_of(post),
        game=post.thread.forum.game,
    )


@login_required
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    post, player = access.get_or_404(request.user, Post, pk=pk), signed_in(request)
    if reason := permissions.why_no_delete(player, post):
        if post.author != player:
            raise PermissionDenied(reason)
        messages.error(request, reason)
        return redirect(post)
    what = "thread" if deleting.deletes_thread_too(post) else "post"
    if post.kind == Post.Kind.TURN:
        what = "text"
    post.is_readable = True

    def act(data: object) -> Forum | Post:
        thread = deleting.delete(player=player, post=post)
        return thread.forum if thread.is_deleted else post

    return form_page(
        request,
        forms.Form(posted(request)),
        act,
        "board/threads/delete_post.html",
        done=f"The {what} is deleted.",
        game=post.thread.forum.game,
        title=f"Delete this {what}?",
        button=f"Delete the {what}",
        post=post,
        posts=[post],
        days=deleting.KEPT_FOR.days,
    )


@login_required
def rename(request: HttpRequest, pk: int) -> HttpResponse:
    thread, player = access.get_or_404(request.user, Thread, pk=pk), signed_in(request)
    if reason := permissions.why_no_rename(player, thread):
        raise PermissionDenied(reason)
    return form_page(
        request,
        TitleForm(posted(request), initial={"title": thread.title}),
        lambda data: editing.rename(player=player, thread=thread, **data),
        done="The thread is renamed.",
        game=thread.forum.game,
        title="Rename the thread",
        button="Rename it",
    )
