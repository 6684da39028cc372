"""Checking a pasted war, which needs no account."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from allauth.core import ratelimit
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from accounts.models import User
from board.forms.pages import attempt, posted
from board.markup.parser import LONGEST_POST
from board.referee import Refusal
from jimothy.models import HouseRulesVersion, RmbPost
from jimothy.rmb import duplicates, pasting, saved_paste
from jimothy.rmb.forms import AuditForm
from jimothy.rmb.reader import answers, audit, audit_report, normalize
from jimothy.rmb.reader.judging import Judged
from jimothy.rules.readings import Kind

MOST_TYPED = 50  # unclear posts that get fields of their own, since a form has at most 1,000
SHOWN = 600  # characters of a post


class Turn(NamedTuple):
    """A line of a checked war."""

    step: Judged
    name: str = ""
    words: str = ""
    reading: str = ""
    options: list[answers.Option] = []
    may_type: bool = False


def turns(checked: audit.Audit, taken_down: set[int]) -> Iterator[Turn]:
    unclear, names = 0, {each: nation.name for each, nation in checked.line_up.items()}
    in_full = {post.number for post in checked.to_read}
    for step in checked.steps:
        if (post := step.post) is None:
            yield Turn(step)
            continue
        unclear += post.reading.kind == Kind.UNCLEAR
        most = LONGEST_POST if post.number in in_full else SHOWN
        may_type = post.reading.kind == Kind.UNCLEAR and unclear <= MOST_TYPED
        has_options = post.text and (may_type or post.reading.kind != Kind.UNCLEAR)
        yield Turn(
            step,
            name=checked.line_up[post.nation].name,
            words=normalize.excerpt(post.text, most, is_taken_down=post.number in taken_down),
            reading=answers.in_words(post.reading, names),
            options=answers.options(post, checked.line_up) if has_options else [],
            may_type=may_type,
        )


def check(request: HttpRequest) -> HttpResponse:
    form, context = AuditForm(posted(request) or _kept(request)), dict[str, Any]()
    if form.is_valid():
        with attempt(form):
            if not ratelimit.consume(request, action="audit"):
                raise Refusal("That is a lot of checking. Wait a minute, and send it again.")
            rules, gave_up = HouseRulesVersion.in_force().figures, form.cleaned_data["gave_up"]
            checked = audit.of_a_paste(form.messages, form.line_up, rules, form.readings, gave_up)
            if why := audit.why_no_war(form.messages, checked):
                form.add_error("posts", why)
            posts = pasting.rows(form.messages, checked, form.ended_at)
            if counted := duplicates.counted_as(posts):
                context["counted"] = counted
            elif checked.steps:
                context |= _results(request, form, checked)
                context["alike"] = [it.war for it in duplicates.like(posts) if it.war]
            if "count" in request.POST and not counted:
                return _count(request, form, checked, posts)
    return render(request, "jimothy/rmb/audit.html", {"form": form, **context})


def _kept(request: HttpRequest) -> dict[str, object] | None:
    token = request.GET.get("kept")
    fields = saved_paste.kept(token) if token else None
    if token and not fields:
        messages.info(request, "Your paste is no longer kept. Paste it again.")
    return fields


def _results(request: HttpRequest, form: AuditForm, checked: audit.Audit) -> Mapping[str, object]:
    player = request.user if isinstance(request.user, User) else None
    taken_down = {number for number, it in enumerate(form.messages, start=1) if it.is_taken_down}
    return {
        "checked": checked,
        "turns": list(turns(checked, taken_down)),
        "unclear": checked.posts(Kind.UNCLEAR),
        "bbcode": audit_report.bbcode(checked, settings.SITE_URL + reverse("jimothy:audit")),
        "why_no_count": pasting.why_no_count(player, checked),
    }


def _count(
    request: HttpRequest, form: AuditForm, checked: audit.Audit, posts: list[RmbPost]
) -> HttpResponse:
    if not isinstance(player := request.user, User):
        return redirect_to_login(f"{request.path}?kept={saved_paste.keep(form.as_it_stands)}")
    read_until = max((each.at for each in form.messages if each.at), default=None)
    rmb_war = pasting.count(player=player, posts=posts, checked=checked, read_until=read_until)
    if rmb_war.war:
        messages.success(request, "The war is counted.")
    return redirect(rmb_war.war or rmb_war)
