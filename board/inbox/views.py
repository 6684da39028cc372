"""A player's own pages: what waits on them, their notifications, their preferences."""

from functools import cache
from zoneinfo import available_timezones

from django import forms
from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.core.signing import BadSignature
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from accounts import services, site_settings
from accounts.models import User, signed_in
from board import access
from board.forms import idempotency
from board.forms.fields import whole_number
from board.forms.pages import form_page, posted
from board.inbox import groups
from board.models import Notification, Thread
from board.notifications import devices
from board.notifications.notify import UNSUBSCRIBE
from board.pagination import paginate
from board.threads import read_markers, unread

NOTIFICATIONS_SHOWN = 40
FOLLOWED_SHOWN = 20
LATEST_FIRST = "-last_post_at", "-pk"


@never_cache
@require_safe
def inbox(request: HttpRequest) -> HttpResponse:
    if "HX-Request" in request.headers:  # the header's count, which must not become a sign-in page
        return render(request, "board/inbox/_count.jinja", using="jinja2")
    return _inbox(request)


@login_required
def _inbox(request: HttpRequest) -> HttpResponse:
    player = signed_in(request)
    rows = groups.newest_first(player)
    if thread_id := whole_number(request.GET.get("thread")):  # that thread's, one by one
        rows = player.notifications.filter(thread=thread_id)
    page = paginate(rows, NOTIFICATIONS_SHOWN, request.GET.get("page"))
    shown = [groups.Group(it) for it in page] if thread_id else groups.load(player, page)
    if player.has_unread_notifications:
        read_markers.mark_notifications_read(player, groups.shown_in(shown))
    context = {
        "page": page,
        "groups": unread.mark(shown, player, "thread_id"),
        "filters": thread_id and f"thread={thread_id}",
        "threads": unread.mark(_followed(player), player),
    }
    return render(request, "board/inbox/inbox.html", context)


def _followed(player: User) -> QuerySet[Thread]:
    """The latest are picked first, since a veteran follows thousands."""
    threads = Thread.objects.shown().filter(markers__player=player, markers__following=True)
    latest = access.readable(player, threads).order_by(*LATEST_FIRST)[:FOLLOWED_SHOWN]
    return Thread.objects.listed().filter(pk__in=latest).order_by(*LATEST_FIRST)


@login_required
def preferences(request: HttpRequest) -> HttpResponse:
    player = signed_in(request)
    return form_page(
        request,
        PreferencesForm(player, posted(request)),
        lambda data: services.set_preferences(player=player, **data),
        "board/inbox/preferences.html",
        then=player,
        done="Your preferences are saved.",
        title="Preferences",
        button="Save",
        devices=player.devices.all(),
        blocked=player.blocked.filter(is_active=True).order_by("username"),
        this_device=devices.digest_of(request),
        is_on=devices.is_subscribed(request),
    )


@csrf_exempt  # a mail program posts here with no cookie; the signature is the proof
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    try:
        player = get_object_or_404(User, pk=UNSUBSCRIBE.unsign(token))
    except BadSignature as error:
        raise Http404 from error
    if request.method == "POST":
        if player.devices.exists():  # push uses `no_email_for` too, and must stay on
            services.set_preferences(player=player, no_email=True)
        else:
            services.set_preferences(player=player, no_email_for=Notification.Kind.values)
        if idempotency.TOKEN in request.POST:  # from the page; a mail program must get no redirect
            return redirect(f"{request.path}?done")
    done = request.method == "POST" or "done" in request.GET
    return render(request, "board/inbox/unsubscribe.html", {"done": done})


NOT_PLACES = {"localtime", "Factory"}  # files among the system's zones, which no browser knows


@cache  # it reads hundreds of files
def _time_zones() -> list[tuple[str, str]]:
    zones = sorted(available_timezones() - NOT_PLACES)
    return [("", "My browser's own"), *((zone, zone) for zone in zones)]


class PreferencesForm(forms.Form):
    time_zone = forms.ChoiceField(required=False, choices=_time_zones)
    no_email_for = forms.MultipleChoiceField(
        label="Email me when",
        choices=Notification.Kind.choices,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Only to an address that you have confirmed.",
    )
    no_email = forms.BooleanField(label="Send me no emails, only notifications", required=False)
    discord_id = forms.RegexField(
        r"^[0-9]{15,20}$",
        label="Ping me on Discord when it is my turn",
        required=False,
        strip=True,
        help_text="Your Discord user ID. Leave it empty for no pings.",
        error_messages={"invalid": "A Discord user ID is 15 to 20 digits, and not your name."},
    )

    def __init__(self, player: User, data: QueryDict | None) -> None:
        initial = {"time_zone": player.time_zone, "discord_id": player.discord_id}
        told = {"no_email_for": _other_kinds(player.no_email_for), "no_email": player.no_email}
        super().__init__(data, initial=initial | told)
        self.unlisted: list[str] = []
        if settings.SENDS_PUSH:
            self._word_for_push(player)
        elif not settings.SENDS_MAIL:
            del self.fields["no_email_for"]
        if not (settings.SENDS_MAIL and (settings.SENDS_PUSH or player.no_email)):
            del self.fields["no_email"]
        site = site_settings.current()
        if site.has_discord_sign_in or not site.webhook:  # with sign-in, nobody types an ID
            del self.fields["discord_id"]

    def _word_for_push(self, player: User) -> None:
        kinds = self.fields["no_email_for"]
        assert isinstance(kinds, forms.MultipleChoiceField)
        kinds.label = "Tell me when"
        if settings.SENDS_MAIL:
            kinds.help_text = (
                "By email, to an address that you have confirmed. "
                "The first three also come as notifications, if you turn those on below."
            )
        else:
            kinds.help_text = "As notifications, if you turn those on below."
            kinds.choices = [(kind, kind.label) for kind in devices.PUSHED]
            self.unlisted = [
                it for it in _other_kinds(player.no_email_for) if it not in devices.PUSHED
            ]

    def clean_no_email_for(self) -> list[str]:
        """Stores the kinds that are not ticked, so that a newly added kind is on by default."""
        return _other_kinds(self.cleaned_data["no_email_for"] + self.unlisted)


def _other_kinds(kinds: list[str]) -> list[str]:
    return [kind for kind in Notification.Kind.values if kind not in kinds]
