from django import forms
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse

from accounts.models import signed_in
from board import access
from board.forms.pages import posted, sheet_page
from gank.characters import between_fights
from gank.characters.forms import sheet as sheet_forms
from gank.characters.views.owner import confirmation, own_character
from gank.models import Character
from gank.retirement import services as retirement


@login_required
def retire(request: HttpRequest, pk: int) -> HttpResponse:
    character, form = own_character(request, pk), forms.Form(posted(request))
    intro = "The sheet and its history stay, but the character joins no new fight. "
    intro += "Its invitations are declined."
    words = {"title": f"Retire {character}?", "intro": intro, "button": "Retire for good"}
    return sheet_page(request, character, form, retirement.retire, **words)


@login_required
def alter(request: HttpRequest, pk: int) -> HttpResponse:
    character = access.get_or_404(request.user, Character, pk=pk)
    alteration = character.unwritten_alteration()
    if request.user != character.owner and not (
        alteration and between_fights.may_write(signed_in(request), alteration)
    ):
        raise PermissionDenied("Only the owner or the encounter's narrator writes an alteration.")
    form = sheet_forms.AlterationForm(
        posted(request), initial=model_to_dict(alteration) if alteration else None
    )
    question = confirmation(
        character, "Write this alteration?", "Once it takes effect, it is for good."
    )
    intro = "Whatever brought a character to Absolution leaves it changed for good."
    words = {"title": f"The alteration of {character}", "intro": intro, "button": "Write it"}
    return sheet_page(request, character, form, retirement.alter, question=question, **words)
