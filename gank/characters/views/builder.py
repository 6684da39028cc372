from collections.abc import Callable
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.models import signed_in
from board.forms.confirmation import Question
from board.forms.pages import form_page, next_path, posted
from gank.characters import services
from gank.characters.forms.builder import BuilderForm
from gank.characters.views.owner import confirmation, own_character
from gank.models import Character
from gank.rules import building


@login_required
def create(request: HttpRequest) -> HttpResponse:
    form = BuilderForm(posted(request), ready_made(request), name=request.GET.get("name", ""))
    return builder_page(
        request,
        form,
        lambda _: services.create(player=signed_in(request), **form.choices_made),
        then=next_path(request),
        title="Make a character",
        button="Make the character",
    )


@login_required
def rebuild(request: HttpRequest, pk: int) -> HttpResponse:
    character = own_character(request, pk)
    if character.is_cast:
        return redirect("gank:recast", pk)
    form = BuilderForm(
        posted(request),
        ready_made(request) or building.Build(**character.build),
        character.campaign,
        name=request.GET.get("name", character.name),
        species_name=character.species,
        body_type_name=character.body_type,
    )

    def save(_: object) -> Character:
        services.rebuild(player=signed_in(request), character=character, **form.choices_made)
        return character

    question = None
    if services.has_bought_more(character, form.catalogue):
        warning = "A new build also undoes all that has been bought since the last one."
        question = confirmation(character, f"Rebuild {character}?", warning)
    return builder_page(
        request, form, save, question, title=f"Rebuild {character}", button="Save the build"
    )


def ready_made(request: HttpRequest) -> building.Build | None:
    slug = request.GET.get("build", "")
    return services.ready_made_build(slug) if slug in services.ready_made() else None


def builder_page(
    request: HttpRequest,
    form: BuilderForm,
    save: Callable[[Any], Character],
    question: Question | None = None,
    **words: str | None,
) -> HttpResponse:
    if "HX-Request" in request.headers:
        return render(request, "gank/characters/builder.html#counted", {"form": form})
    context: dict[str, Any] = {"ready_made": services.ready_made(), "game": "gank", **words}
    if campaign := form.catalogue.campaign:
        lobby = signed_in(request).characters.in_lobby().active()
        context |= {"within": campaign, "may_copy": lobby.exists()}
    return form_page(request, form, save, "gank/characters/builder.html", question, **context)
