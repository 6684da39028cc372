from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from accounts.models import signed_in
from board import blocking
from board.forms.pages import form_page, go_to, posted
from gank.characters.views.owner import own_character
from gank.encounters import practice, proposing
from gank.encounters.forms import EncounterForm
from gank.models import Character

RIVALS_LISTED = 100


@login_required
def open_encounter(request: HttpRequest) -> HttpResponse:
    player = signed_in(request)
    active = Character.objects.in_lobby().active()
    active = active.exclude(owner__in=blocking.either_way(player))
    own = list(active.filter(owner=player))
    chosen = next((each for each in own if str(each.pk) == request.GET.get("as")), None)
    initial = {"character": chosen or next(iter(own), None), "opponents": request.GET.get("on")}
    return form_page(
        request,
        EncounterForm(player, posted(request), initial=initial),
        lambda data: proposing.open_encounter(player=player, **data),
        "gank/encounters/open.html",
        title="Open an encounter",
        button="Open the encounter",
        game="gank",
        own=own,
        rivals=active.exclude(owner=player).only("name").order_by("-pk")[:RIVALS_LISTED],
    )


@require_POST
@login_required
def practise(request: HttpRequest, pk: int) -> HttpResponse:
    character, player = own_character(request, pk), signed_in(request)
    return go_to(request, lambda: practice.begin(player=player, character=character), character)
