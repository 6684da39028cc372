from functools import partial
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from accounts.models import signed_in
from board import access
from board.forms.confirmation import Question
from board.forms.pages import confirmed_press, form_page, posted, service_button, sheet_page
from board.referee import why_refused
from gank.characters import between_fights, feats, services, sheets, swag
from gank.characters.forms import sheet as sheet_forms
from gank.models import Character, Feat, Swag


def own_character(request: HttpRequest, pk: int) -> Character:
    character = access.get_or_404(request.user, Character, pk=pk)
    if reason := why_refused(services.check_plays, signed_in(request), character):
        raise PermissionDenied(reason)
    return character


def confirmation(
    character: Character, words: str, warning: str = Question.warning, done: str = ""
) -> Question:
    return Question(words, partial(sheets.facts, character.pk), "gank", warning, done)


@login_required
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    character = own_character(request, pk)
    initial = model_to_dict(character) | {"portrait": character.picture}
    form = sheet_forms.InfoForm(posted(request), request.FILES or None, initial=initial)
    return sheet_page(
        request, character, form, services.edit, title=f"Edit {character}", button="Save"
    )


@login_required
def spend(request: HttpRequest, pk: int) -> HttpResponse:
    character = own_character(request, pk)
    form = sheet_forms.SpendForm(character, posted(request))
    wanted = form.names.get(request.POST.get("purchase", ""))
    warning = "Points that are spent do not come back."
    question = confirmation(
        character, f"Buy {wanted}?", warning, f"{character} has bought {wanted}."
    )
    return sheet_page(
        request,
        character,
        form,
        between_fights.spend,
        question=question,
        title="Trade scores for abilities",
        intro=f"{character} has Mind {character.mind}, Body {character.body} and Soul "
        f"{character.soul} to spend. Paying lowers the one that you pay from, for good.",
        button="Buy it",
    )


@login_required
def train(request: HttpRequest, pk: int) -> HttpResponse:
    character, form = own_character(request, pk), sheet_forms.TrainingForm(posted(request))
    days = f"{feats.COURSE.days} days{' of story time' if character.campaign_id else ''}"
    intro = f"A course takes {days} and earns one point. Fights can go on."
    words = {"title": "Train", "intro": intro, "button": "Start the course"}
    return sheet_page(request, character, form, feats.train, **words)


@login_required
def ask_for_feat(request: HttpRequest, pk: int) -> HttpResponse:
    character, form = own_character(request, pk), sheet_forms.FeatForm(posted(request))
    intro = f"Something worth a tale earns one point, if {character.judge} agrees."
    button = f"Ask the {'narrators' if character.campaign_id else 'moderators'}"
    words = {"title": "Claim a feat", "intro": intro, "button": button}
    return sheet_page(request, character, form, feats.ask, **words)


@login_required
def add_swag(request: HttpRequest, pk: int) -> HttpResponse:
    form = sheet_forms.SwagForm(posted(request))
    return sheet_page(
        request, own_character(request, pk), form, swag.add, title="Add swag", button="Add"
    )


@require_POST
@login_required
def rest(request: HttpRequest, pk: int) -> HttpResponse:
    character = own_character(request, pk)
    done = f"{character} is rested and whole, and may spend points."
    return service_button(request, between_fights.rest, character, done, character=character)


@require_POST
@login_required
def place_point(request: HttpRequest, pk: int) -> HttpResponse:
    feat, score = access.get_or_404(request.user, Feat, pk=pk), request.POST.get("score", "")

    done = f"{score.title()} and Ranking Score each rise by 1."
    question = confirmation(feat.character, f"Put the point in {score.title()}?", done=done)
    act = partial(feats.place, player=signed_in(request), feat=feat, score=score)
    return confirmed_press(request, question, act, feat.character)


@login_required
def handle_swag(request: HttpRequest, pk: int) -> HttpResponse:
    item, player = access.get_or_404(request.user, Swag, pk=pk), signed_in(request)
    character = own_character(request, item.character_id)
    action = request.POST.get("do")
    if action == "drop":
        question = confirmation(character, f"Drop {item}?", done=f"{item} is gone.")
        drop = partial(swag.drop, player=player, swag=item)
        return confirmed_press(request, question, drop, character)
    if action in ("equip", "stow"):
        equipped = action == "equip"
        done = f"{item} is {'equipped' if equipped else 'put away'}."
        return service_button(request, swag.equip, character, done, swag=item, equipped=equipped)
    form = sheet_forms.GiftForm(posted(request), giver=character)
    to: Any = form.cleaned_data["to"] if form.is_valid() else None
    warning = "Only its new owner can give it back."
    question = confirmation(character, f"Give {item} to {to}?", warning, f"{to} now has {item}.")
    page: dict[str, Any] = {"title": item.name, "button": "Give", "game": "gank", "then": character}
    give = partial(swag.give, player=player, swag=item, to=to)
    return form_page(request, form, lambda _: give(), "gank/characters/swag.html", question, **page)
