"""Opening and joining an encounter."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.db.models import QuerySet

from accounts.models import User
from board import blocking, jobs, newcomers, permissions
from board.fights import lifecycle, log, notifications
from board.fights.choice import Submission
from board.fights.sheets import check_owner, locked
from board.models import Entry, Fight, Notification, Post
from board.notifications.notify import notify
from board.records import MOST_FIGHTERS
from board.referee import NotAllowed, Refusal, Slip, listed, why_refused
from gank.catalogue.entries import Catalogue
from gank.characters import services as characters
from gank.characters import sheets
from gank.encounters import fighting, rewards
from gank.encounters.progress import can_begin
from gank.models import Character, Combatant, Encounter, WaitingClash
from gank.models.campaigns import TURN_HOURS
from gank.models.characters import name_key
from gank.rules import moves
from gank.rules.record import RECORD, Record


def open_encounter(
    *,
    player: User,
    character: Character | None,
    opponents: Sequence[Character] = (),
    allies: Sequence[Character] = (),
    free_for_all: bool = False,
    enemy_sides: Sequence[int] = (),
    narrate: bool = False,
    lasting: bool = False,
    open_to_all: bool = False,
    free_pairing: bool = False,
    turn_hours: int | None = TURN_HOURS,
    title: str = "",
    text: str = "",
) -> Post:
    if reason := permissions.why_no_fight(player):
        raise NotAllowed(reason)
    if not (character or narrate):
        raise Refusal("Bring a character, or narrate.")
    if not (opponents or open_to_all or narrate):
        raise Refusal("Invite an opponent, or make the encounter open to all.")
    ours = [each for each in (character, *allies) if each]
    names = [[each.name for each in side] for side in (ours, opponents) if side]
    if character:
        check_owner(player, character)
    encounter = Encounter(
        game="gank",
        host=player,
        narrator=player if narrate else None,
        lasting=lasting,
        open_to_all=open_to_all,
        free_pairing=free_pairing,
        turn_hours=turn_hours,
    )
    named = log.title_from_sides(names) if len(names) > 1 else f"An encounter by {player}"
    with log.creating(encounter, player=player, title=title or named, words=title + text):
        seats = [seat_for(encounter, each, 1) for each in ours]
        enemy_sides = enemy_sides or [2 + place * free_for_all for place in range(len(opponents))]
        seats += [seat_for(encounter, *each) for each in zip(opponents, enemy_sides, strict=True)]
        _check_may_invite(player, seats)
        for seat in seats:
            if seat.player_id == player.pk:
                take_seat(encounter, seat)
        opener = Submission(encounter.pk, player, seats[0].pk if character else None, 0, text)
        post = log.append(encounter, _opening_slip(encounter, str(character or player)), by=opener)
        _begin_if_all_are_here(encounter)
        return post


def invite(submission: Submission, *, character: Character, side: int) -> Post:
    with log.playing(Encounter, submission) as encounter:
        if not may_invite(encounter, submission.player):
            raise NotAllowed("You cannot invite anyone to this encounter now.")
        seat = seat_for(encounter, character, side)
        _check_may_invite(submission.player, [seat])
        slip = Slip(headline=f"{seat.name} is invited to side {side}")
        return log.append(encounter, slip, by=submission)


def _check_may_invite(player: User, seats: list[Combatant]) -> None:
    invited = [seat.player_id for seat in seats]
    blocking.check_may_ask(player, invited)
    newcomers.use_invitations(player, invited)


def may_invite(encounter: Encounter, player: User) -> bool:
    """The host may invite before the start, or afterwards if it is open to all or they narrate."""
    if encounter.host_id != player.pk or not encounter.is_open:
        return False
    return encounter.state is None or encounter.open_to_all or encounter.is_narrated_by(player)


def join(submission: Submission, *, character: Character, side: int) -> Post:
    with log.playing(Encounter, submission) as encounter:
        if not (encounter.open_to_all and encounter.is_open):
            raise NotAllowed("This encounter is not open to all.")
        check_owner(submission.player, character)
        blocking.check_may_ask(submission.player, [encounter.host_id])
        return come_in(encounter, seat_for(encounter, character, side), submission)


def accept(submission: Submission) -> Post:
    with log.playing(Encounter, submission) as encounter:
        seat = submission.seat_among(encounter.combatants)
        if seat.accepted or not encounter.is_open:
            raise Refusal("There is no invitation to accept.")
        return come_in(encounter, seat, submission)


@dataclass(frozen=True, kw_only=True)
class Arrival(Slip):
    left_rest: int | None  # the id of the character whose rest this ended


def come_in(encounter: Encounter, seat: Combatant, by: Submission | None) -> Post:
    """Seat a fighter. In a campaign the post is made as the narrator."""
    take_seat(encounter, seat)
    by = by and replace(by, seat_id=None if encounter.campaign_id else seat.pk)
    if encounter.state:
        rested = seat.character_id if seat.character and seat.character.at_rest else None
        leave_rest(encounter, [seat])
        newcomer = sheets.entering(seat, Catalogue(encounter.campaign), lasting=encounter.lasting)

        def annotate(slip: Slip) -> Slip:
            return Arrival(headline=slip.headline, left_rest=rested if encounter.lasting else None)

        return lifecycle.play(encounter, moves.Join(character=newcomer), by=by, annotate=annotate)
    post = log.append(encounter, Slip(headline=f"{seat.name} joins side {seat.side}"), by=by)
    _begin_if_all_are_here(encounter)
    return post


def back_out(submission: Submission) -> Post:
    """Decline an invitation, or leave before the encounter begins."""
    with log.playing(Encounter, submission) as encounter:
        seat = submission.seat_among(encounter.combatants)
        if not encounter.is_open or (seat.accepted and encounter.state):
            raise Refusal("It is too late to back out.")
        headline = f"{seat.name} {'leaves' if seat.accepted else 'declines'}"
        return withdraw(encounter, seat, headline, by=submission)


def withdraw(
    encounter: Encounter, seat: Combatant, headline: str, *, by: Submission | None = None
) -> Post:
    """Remove a seat. The sides have changed, so the encounter no longer starts automatically."""
    _unseat(encounter, seat)
    if _has_no_opponent_left(encounter):
        return lifecycle.call_off(encounter, headline, by=by)
    post = log.append(encounter, Slip(headline=headline), by=by)
    notifications.affected(encounter, post, headline, [encounter.host_id])
    return post


def begin(submission: Submission, *, by_sides: bool | None = None) -> Post:
    with log.playing(Encounter, submission) as encounter:
        _check_host_before_start(encounter, submission.player)
        if not can_begin(encounter):
            raise Refusal("An encounter needs fighters on at least two sides.")
        encounter.by_sides = by_sides
        return start(encounter, by=submission)


def cancel(submission: Submission) -> Post:
    with log.playing(Encounter, submission) as encounter:
        _check_host_before_start(encounter, submission.player)
        return lifecycle.call_off(encounter, f"{submission.player} calls it off", by=submission)


def why_cannot_fight(character: Character, *, lasting: bool) -> str | None:
    if reason := why_refused(characters.check_active, character):
        return reason
    if not character.is_cast and (reason := permissions.why_no_fight(character.owner)):
        return reason
    if not lasting:
        return None
    if seat := character.lasting_seat():
        return f"{character} is in “{seat.fight}”, and can be in one lasting encounter at a time."
    if character.unwritten_alteration():
        return f"{character} cannot start a lasting encounter until the alteration is settled."
    if character.has_absolution:
        return f"{character} must rest first."
    return None


def add_seat(encounter: Encounter, seat: Combatant) -> Combatant:
    if len(encounter.combatants) >= MOST_FIGHTERS:
        raise Refusal(f"An encounter has at most {MOST_FIGHTERS} fighters.")
    for other in encounter.combatants:
        same_character = seat.character_id and other.character_id == seat.character_id
        if same_character or name_key(other.name) == name_key(seat.name):
            raise Refusal(f"{other.name} is already in this encounter.")
    seat.fight = encounter
    seat.save()
    encounter.combatants.append(seat)
    return seat


def seat_for(encounter: Encounter, character: Character, side: int) -> Combatant:
    characters.check_active(character)
    if character.campaign_id != encounter.campaign_id:
        raise Refusal("A campaign's characters fight only in their own campaign.")
    seat = Combatant(
        character=character,
        player_id=encounter.host_id if character.is_cast else character.owner_id,
        name=character.name,
        sheet_url=character.get_absolute_url(),
        picture_id=character.picture_id,
        portrait_code=character.portrait_code,
        is_hidden=character.has_hidden_numbers,
        side=side,
    )
    return add_seat(encounter, seat)


def take_seat(encounter: Encounter, seat: Combatant) -> None:
    if seat.character:
        with locked(seat.character) as seat.character:
            if reason := why_cannot_fight(seat.character, lasting=encounter.lasting):
                raise Refusal(reason)
    seat.accepted, seat.joined = True, encounter.entry_count
    seat.save()
    encounter.combatants.sort(key=lambda each: (each.joined is None, each.joined, each.pk))


def _is_private(encounter: Encounter) -> bool:
    return encounter.state is None and not (encounter.open_to_all or encounter.narrator_id)


def _begin_if_all_are_here(encounter: Encounter) -> None:
    if _is_private(encounter) and encounter.joined == encounter.combatants and can_begin(encounter):
        start(encounter)


def _check_host_before_start(encounter: Encounter, player: User) -> None:
    if encounter.host_id != player.pk:
        raise NotAllowed(f"That is for {encounter.host}, who opened the encounter.")
    if encounter.status != Fight.Status.PROPOSED:
        raise Refusal("That can be done only before the encounter begins.")


def start(encounter: Encounter, by: Submission | None = None) -> Post:
    rewards.lock_sheets(encounter)
    record = opening_of(encounter, encounter.joined)
    fighters = map(record.opening.fighter, record.opening.order)
    hidden = encounter.hidden_names
    order = ", ".join(it.name + f" ({it.priority})" * (it.name not in hidden) for it in fighters)
    how = "By sides, each in any order" if record.turn_order == "sides" else "By Priority"
    slip = Slip(headline="The encounter begins", lines=(f"{how}: {order}",))
    return lifecycle.start(encounter, RECORD.dump(record), slip, fighting.full_clock(encounter), by)


def opening_of(encounter: Encounter, seats: list[Combatant]) -> Record:
    catalogue, lasting = Catalogue(encounter.campaign), encounter.lasting
    entering = (sheets.entering(s, catalogue, lasting=lasting and s.accepted) for s in seats)
    by_sides = encounter.by_sides
    if by_sides is None:
        by_sides = bool(encounter.narrator_id and len(seats) > 2)
    return Record(
        free_pairing=encounter.free_pairing,
        turn_order="sides" if by_sides else "priority",
        characters=tuple(entering),
        moves=(),
    )


def leave_rest(encounter: Encounter, seats: list[Combatant]) -> None:
    for seat in seats:
        if encounter.lasting and seat.character:
            seat.character.at_rest, seat.character.build_is_final = False, True
            seat.character.save(update_fields=["at_rest", "build_is_final"])
            _lapse_clashes(seat.character)


def on_rewind(encounter: Encounter, undone: QuerySet[Entry], restored: QuerySet[Entry]) -> None:
    for entries, at_rest in ((undone, True), (restored, False)):
        ids = [outcome.get("left_rest") for outcome in entries.values_list("outcome", flat=True)]
        Character.objects.filter(pk__in=filter(None, ids)).update(at_rest=at_rest)


def _lapse_clashes(character: Character) -> None:
    """Delete the character's waiting clashes, which cannot be answered during a lasting fight."""
    for clash in WaitingClash.involving(character):
        clash.delete()
        words = f"The clash of {clash.actor} and {clash.target} lapses, since a fight has begun"
        jobs.after_commit("post_in_scene", scene=clash.scene_id, headline=words)
        players = (it.owner for it in (clash.actor, clash.target) if not it.is_cast)
        notify(players, Notification.Kind.NEWS, words, clash.scene.thread)


def _opening_slip(encounter: Encounter, opener: str) -> Slip:
    lines = []
    if invited := [each.name for each in encounter.combatants if not each.accepted]:
        lines.append(f"Invited: {listed(invited)}")
    if encounter.open_to_all:
        lines.append("Anyone may join")
    if encounter.narrator:
        lines.append(f"{encounter.narrator} narrates")
    kind = "a lasting encounter" if encounter.lasting else "a spar"
    return Slip(headline=f"{opener} opens {kind}", lines=tuple(lines))


def release(encounter: Encounter, player: User) -> bool:
    for seat in [each for each in encounter.combatants if each.player_id == player.pk]:
        if not (seat.accepted and encounter.state):
            _unseat(encounter, seat)
        elif (
            encounter.is_open
            and (it := encounter.position.fighter(seat.name)).arriving
            and not it.out
        ):
            lifecycle.forfeit(encounter, seat.name)
    return encounter.host_id != player.pk and not _has_no_opponent_left(encounter)


def _unseat(encounter: Encounter, seat: Combatant) -> None:
    seat.withdrawn = True
    seat.save()
    encounter.combatants.remove(seat)


def _has_no_opponent_left(encounter: Encounter) -> bool:
    return _is_private(encounter) and len({each.side for each in encounter.combatants}) < 2
