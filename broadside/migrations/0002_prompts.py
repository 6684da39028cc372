"""Stores codes in place of wording, and what each fight asks of its players."""

from collections.abc import Iterator
from typing import Any

from django.db import migrations
from django.db.models import F
from django.db.models.functions import Lower

CODES = {
    "Attack": "attack",
    "Acknowledge the war": "acknowledge",
    "Answer the declaration": "declaration",
    "Answer the stakes": "stakes",
    "Honour the stakes": "honour",
    "Take your turn": "turn",
    "React or allow": "react",
    "Answer the invitation": "invitation",
    "Begin the encounter": "",  # asked of the host, and no longer of a seat
}
OPEN = ("proposed", "running")

Ask = tuple[int, str, int | None, bool]


def store_codes(apps: Any, schema_editor: Any) -> None:
    apps.get_model("board", "Ruling").objects.update(role=Lower("role"))
    for feat in apps.get_model("gank", "Feat").objects.filter(status="placed"):
        lines = feat.character.ledger.filter(reason=feat.circumstance, encounter=feat.encounter_id)
        scores = (name for line in lines for name in line.numbers if name in feat.scores)
        feat.placed_in = next(scores, "")
        feat.save()


def store_prompts(apps: Any, schema_editor: Any) -> None:
    Match, Order, Prompt, Seat = (
        apps.get_model("board", name) for name in ("Match", "Order", "Prompt", "Seat")
    )
    for words, code in CODES.items():
        Seat.objects.filter(prompt=words).update(prompt=code)
        Order.objects.filter(trigger=words).update(trigger=code)
    owed = Seat.objects.filter(prompt="honour").values("match")
    Seat.objects.filter(match__in=list(owed.values_list("match", flat=True)), result="won").update(
        prompt="confirm"
    )
    disputed = apps.get_model("board", "Case").objects.filter(kind="dispute", is_open=True)
    ids = {
        *Match.objects.filter(status__in=OPEN).values_list("pk", flat=True),
        *owed.values_list("match", flat=True),
        *disputed.values_list("post__thread", flat=True),
    }
    for pk in sorted(ids):
        match = Match.objects.get(pk=pk)
        for player, code, seat, timed in dict.fromkeys(asks(apps, match, disputed)):
            Prompt.objects.create(
                match=match, player_id=player, code=code, seat_id=seat, timed=timed
            )


def asks(apps: Any, match: Any, disputed: Any) -> Iterator[Ask]:
    seats = list(match.seats.order_by("pk"))
    if match.game == "gank":
        combatants = apps.get_model("gank", "Combatant").objects
        seats = list(combatants.filter(match=match, withdrawn=False).order_by("pk"))
        encounter = apps.get_model("gank", "Encounter").objects.get(pk=match.pk)
        yield from of_the_host(encounter, seats, disputed.filter(post__thread=match.pk))
    for seat in seats:
        if seat.prompt:
            timed = match.status == "proposed" or (match.status == "running" and seat.accepted)
            yield seat.player_id, seat.prompt, seat.pk, timed
    if match.status == "running":
        yield from of_those_still_in(match, [s for s in seats if s.name in still_in(match.state)])


def of_the_host(encounter: Any, seats: list[Any], disputes: Any) -> Iterator[Ask]:
    host = encounter.host_id
    if encounter.status == "proposed" and all(seat.accepted for seat in seats):
        own = next((s.pk for s in seats if s.player_id == host and s.character_id), None)
        if len({seat.side for seat in seats}) > 1:
            yield host, "begin", own, True
        elif not encounter.open_to_all:
            yield host, "cast", own, True
    moderators = encounter.thread.rulings.exclude(role="narrator")
    for dispute in disputes if encounter.narrator_id and encounter.status != "called_off" else ():
        if not moderators.filter(at__gt=dispute.opened_at).exists():
            yield encounter.narrator_id, "dispute", None, False


def still_in(state: dict[str, Any]) -> set[str]:
    names = {army["nation"]["name"] for army in state.get("armies", ()) if not army["out"]}
    for fighter in state.get("fighters", ()):
        is_absolved = fighter["integrity"] <= -fighter["character"]["natural_integrity"]
        if not (is_absolved or fighter.get("left") or fighter["arriving"]):
            names.add(fighter["character"]["name"])
    return names


def of_those_still_in(match: Any, seats: list[Any]) -> Iterator[Ask]:
    offering = {seat.player_id for seat in seats if seat.offers_draw}
    is_asking = match.takeback and match.takeback["at_move"] == match.last_move
    for player in dict.fromkeys(seat.player_id for seat in seats):
        own = [seat for seat in seats if seat.player_id == player]
        silent = [seat for seat in own if not seat.offers_draw]
        if offering and silent and not (match.game == "gank" and player in offering):
            yield player, "draw", silent[0].pk, True
        if is_asking and player not in match.takeback["agreed"]:
            yield player, "take_back", own[0].pk, True


def note_choices_made(apps: Any, schema_editor: Any) -> None:
    nations = apps.get_model("jimothy", "Nation")._default_manager
    nations.filter(chose_modifier=True, open_choice__modifier=0).update(has_chosen=True)


def keep_notices_as_chosen(apps: Any, schema_editor: Any) -> None:
    markers = apps.get_model("board", "ReadMarker").objects
    markers.filter(following=True, last_read__lt=F("thread__post_count")).update(was_told=True)
    # Whoever wanted no email of results, as after unsubscribing, wants none of the new kind.
    players = apps.get_model("accounts", "User").objects
    for pk, unwanted in list(players.values_list("pk", "no_email_for")):
        if "result" in unwanted:
            players.filter(pk=pk).update(no_email_for=[*unwanted, "news"])


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_folded_names"),
        ("board", "0007_receipts_and_prompts"),
        ("broadside", "0001_initial"),
        ("gank", "0003_narrators_gifts"),
        ("jimothy", "0003_debts_and_choices"),
    ]

    operations = [
        migrations.RunPython(step)
        for step in (store_codes, store_prompts, note_choices_made, keep_notices_as_chosen)
    ]
