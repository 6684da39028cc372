"""What an owner does from a character's sheet."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from accounts.models import signed_in
from board.views.confirming import Question
from board.views.forms import button_press, form_page, go_to, grave_press, posted
from gank import sheets
from gank.forms import sheet as sheet_forms
from gank.models import Character, Feat, Swag
from gank.services import characters, farewells, feats, life, practice, swag


def own_character(request: HttpRequest, pk: int) -> Character:
    character = get_object_or_404(Character, pk=pk)
    if character.owner != request.user:
        raise PermissionDenied(f"{character} is not your character.")
    return character


def about(
    character: Character, words: str, warning: str = Question.warning, done: str = ""
) -> Question:
    return Question(words, partial(sheets.facts, character.pk), "gank", warning, done)


def _page(
    request: HttpRequest,
    character: Character,
    form: forms.Form,
    service: Callable[..., object],
    question: Question | None = None,
    **words: str,
) -> HttpResponse:
    def save(data: dict[str, Any]) -> Character:
        service(player=signed_in(request), character=character, **data)
        return character

    return form_page(request, form, save, "form_page.html", question, game="gank", **words)


@login_required
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    character = own_character(request, pk)
    initial = model_to_dict(character) | {"portrait": character.picture}
    form = sheet_forms.InfoForm(posted(request), request.FILES or None, initial=initial)
    return _page(
        request, character, form, characters.edit, title=f"Edit {character}", button="Save"
    )


@login_required
def retire(request: HttpRequest, pk: int) -> HttpResponse:
    character = own_character(request, pk)
    return _page(
        request,
        character,
        forms.Form(posted(request)),
        farewells.retire,
        title=f"Retire {character}?",
        intro="The sheet and its history stay, but the character joins no new fight. "
        "Its invitations are declined.",
        button="Retire for good",
    )


@login_required
def spend(request: HttpRequest, pk: int) -> HttpResponse:
    character = own_character(request, pk)
    form = sheet_forms.SpendForm(character, posted(request))
    wanted = form.names.get(request.POST.get("purchase", ""))
    warning = "Points that are spent do not come back."
    question = about(character, f"Buy {wanted}?", warning, f"{character} has bought {wanted}.")
    return _page(
        request, character, form, life.spend, question, title="Spend points", button="Buy it"
    )


@login_required
def train(request: HttpRequest, pk: int) -> HttpResponse:
    return _page(
        request,
        own_character(request, pk),
        sheet_forms.TrainingForm(posted(request)),
        feats.train,
        title="Train",
        intro=f"A course takes {feats.COURSE.days} days and earns one point. Fights can go on.",
        button="Start the course",
    )


@login_required
def ask_for_feat(request: HttpRequest, pk: int) -> HttpResponse:
    return _page(
        request,
        own_character(request, pk),
        sheet_forms.FeatForm(posted(request)),
        feats.ask,
        title="Claim a feat",
        intro="Something worth a tale earns one point, if a moderator agrees.",
        button="Ask the moderators",
    )


@login_required
def alter(request: HttpRequest, pk: int) -> HttpResponse:
    character = get_object_or_404(Character, pk=pk)
    alteration = character.unwritten_alteration()
    if request.user != character.owner and not (
        alteration and life.may_write(signed_in(request), alteration)
    ):
        raise PermissionDenied("Only the owner or the encounter's narrator writes an alteration.")
    return _page(
        request,
        character,
        sheet_forms.AlterationForm(
            posted(request), initial=model_to_dict(alteration) if alteration else None
        ),
        farewells.alter,
        about(character, "Write this alteration?", "Once it takes effect, it is for good."),
        title=f"The alteration of {character}",
        intro="Whatever brought a character to Absolution leaves it changed for good.",
        button="Write it",
    )


@login_required
def add_swag(request: HttpRequest, pk: int) -> HttpResponse:
    form = sheet_forms.SwagForm(posted(request))
    return _page(
        request, own_character(request, pk), form, swag.add, title="Add swag", button="Add"
    )


@require_POST
@login_required
def rest(request: HttpRequest, pk: int) -> HttpResponse:
    character = own_character(request, pk)

    def act() -> str:
        life.rest(player=signed_in(request), character=character)
        return f"{character} is rested and whole, and may spend points."

    return button_press(request, act, character)


@require_POST
@login_required
def place_point(request: HttpRequest, pk: int) -> HttpResponse:
    feat, score = get_object_or_404(Feat, pk=pk), request.POST.get("score", "")

    done = f"{score.title()} and Ranking Score each rise by 1."
    question = about(feat.character, f"Put the point in {score.title()}?", done=done)
    act = partial(feats.place, player=signed_in(request), feat=feat, score=score)
    return grave_press(request, question, act, feat.character)


@login_required
def handle_swag(request: HttpRequest, pk: int) -> HttpResponse:
    item, player = get_object_or_404(Swag, pk=pk), signed_in(request)
    character = own_character(request, item.character_id)
    deed = request.POST.get("do")

    def act() -> str:
        swag.equip(player=player, swag=item, equipped=deed == "equip")
        return f"{item} is {'equipped' if deed == 'equip' else 'put away'}."

    def give(data: dict[str, Any]) -> Character:
        swag.give(player=player, swag=item, **data)
        return character

    if deed == "drop":
        question = about(character, f"Drop {item}?", done=f"{item} is gone.")
        return grave_press(
            request, question, partial(swag.drop, player=player, swag=item), character
        )
    if deed in ("equip", "stow"):
        return button_press(request, act, character)
    form = sheet_forms.GiftForm(posted(request))
    to = form.cleaned_data["to"] if form.is_valid() else None
    warning = "Only its new owner can give it back."
    question = about(character, f"Give {item} to {to}?", warning, f"{to} now has {item}.")
    return form_page(
        request, form, give, "gank/swag.html", question, title=item.name, button="Give", game="gank"
    )


@require_POST
@login_required
def practise(request: HttpRequest, pk: int) -> HttpResponse:
    character, player = own_character(request, pk), signed_in(request)
    return go_to(request, lambda: practice.begin(player=player, character=character), character)
