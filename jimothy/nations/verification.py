"""Verifying nations and syncing with NationStates. Calls are made outside transactions."""

from io import BytesIO
from itertools import count

from django.contrib.sessions.backends.base import SessionBase
from django.db import transaction
from django.db.models import Q

from accounts.models import User, names_taken
from accounts.names import why_not
from accounts.reserved import is_name_reserved
from board import permissions, roles
from board.fights.sheets import locked
from board.images import resize
from board.models import Punishment, Removal
from board.moderation.player_rulings import set_officer
from board.referee import Refusal, why_refused
from board.signup import gate, review
from board.time import now
from jimothy.models import Nation, Region
from jimothy.nations import services
from jimothy.nationstates import client, names
from jimothy.nationstates.responses import NationFacts, Unavailable
from jimothy.regions import services as regions

SYNCED = "To match NationStates."


def prove(*, player: User | None, name: str, code: str, session: SessionBase) -> Nation:
    """Gives the nation to the player. A visitor gets the account that verified it, or a new one.

    The session holds any invitation. A nation on the roster needs none.
    """
    slug = names.to_id(name)
    facts = client.verify(slug, code)
    if facts is None:
        raise Refusal("NationStates did not accept that code. A code works once, so get a new one.")
    if facts.dbid and Nation.with_practice.filter(is_removed=True, dbid=facts.dbid).exists():
        raise Refusal(f"A moderator has removed the account that played {name}.")
    with transaction.atomic():
        renamed = Removal.of_name(name, source="nation.name")
        nation = Nation.objects.filter(Q(pk=renamed.row_id) if renamed else Q(slug=slug)).first()
        if nation and not nation.owner.is_active and nation.dbid in ("", facts.dbid):
            for punishment in permissions.in_force(nation.owner, *Punishment.BARRING):
                ends = f"{punishment.ends_at:%d %b %Y}"
                raise Refusal(f"The player of {nation} is under a punishment until {ends}.")
        # A name can pass to a new player, who must not inherit the old one's account.
        same_nation = nation and nation.verified and facts.dbid and nation.dbid == facts.dbid
        returning = nation.owner if nation and same_nation else None
        owner, is_on_the_roster = player or returning, bool(nation and nation.claim_token)
        is_of_the_region = Region.objects.filter(
            Q(is_home=True) | Q(embassy=Region.Embassy.OPEN), slug=names.to_id(facts.region)
        ).exists()
        if owner is None or (player and player.status == User.Status.WAITING):
            _check_may_join(session, name, is_on_the_roster, is_of_the_region)
        owner = owner or _new_account(nation.slug if nation else slug)
        if nation is None:
            permissions.check_game_is_on("jimothy")
            permissions.check_may_write(owner)
            services.check_room(owner)
            Removal.check_name(name)
            region = regions.region_called(facts.region if names.is_valid(facts.region) else "None")
            nation = Nation.objects.create(slug=slug, name=name, owner=owner, region=region)
            services.note_change_of_hands(nation)
        elif nation.owner != owner:
            services.transfer(
                nation, owner, "Its owner on NationStates proved it, and took it over"
            )
        Nation.objects.filter(pk=nation.pk).update(verified=True, dbid=facts.dbid[:20])
        nation.refresh_from_db()
        _store(nation, facts)
        if is_on_the_roster:
            review.trust(owner)
        elif owner.status == User.Status.WAITING:
            message = f"Verified as {nation}, of {nation.region}."
            gate.let_in(session, owner, message=message, is_of_the_region=is_of_the_region)
    _fetch_flag(nation, facts.flag_url)
    return nation


def _check_may_join(
    session: SessionBase, name: str, is_on_the_roster: bool, is_of_the_region: bool
) -> None:
    if gate.is_closed():
        raise Refusal(f"{name} has no account here, and sign-up is closed.")
    if not (is_on_the_roster or gate.status_for(session, is_of_the_region=is_of_the_region)):
        is_by_region = gate.mode() == gate.SignUp.VERIFIED
        why = (
            "is not in this site's region or an embassy" if is_by_region else "is not on the roster"
        )
        raise Refusal(f"{name} {why}. Ask an officer for an invitation link.")


def refresh(nation: Nation, *, with_flag: bool = True) -> None:
    facts = client.nation(_id_on_nationstates(nation))
    if facts.dbid and nation.dbid and facts.dbid != nation.dbid:
        Nation.objects.filter(pk=nation.pk).update(verified=False)
        nation.verified = False
        raise Refusal(f"On NationStates, the name {nation} has passed to another nation.")
    _store(nation, facts)
    if with_flag:
        _fetch_flag(nation, facts.flag_url)


def _id_on_nationstates(nation: Nation) -> str:
    first = services.removed_names(nation).order_by("pk").first()
    return names.to_id(first.was) if first and first.was else nation.slug


def _may_publish(nation: Nation) -> bool:
    """A muted player must not be able to publish text or a flag through NationStates."""
    return not why_refused(permissions.check_may_write, nation.owner)


def _store(nation: Nation, facts: NationFacts) -> None:
    changes: dict[str, object] = {}
    removed = Removal.objects.filter(row_id=nation.pk, in_force=True)
    is_barred = removed.filter(source__in=("nation.name", "nation.full_name")).exists()
    if _may_publish(nation) and not is_barred:  # a full name contains the name
        changes["full_name"] = " ".join(facts.full_name.split())[:120]
    if names.is_valid(facts.region):
        region = regions.region_called(facts.region)
        changes |= {"region": region, "region_confirmed": True, "region_doubted": False}
    if facts.defense_forces is not None:
        changes |= {"defense_forces": round(facts.defense_forces, 2), "fetched_at": now()}
    for field, value in changes.items():
        setattr(nation, field, value)
    nation.save(update_fields=list(changes))


def _fetch_flag(nation: Nation, url: str) -> None:
    """If the flag is missing or cannot be decoded, the uploaded flag is used."""
    if url == nation.flag_url or len(url) > 300 or not _may_publish(nation):
        return
    try:
        data = resize.shrink(BytesIO(client.flag(url)), in_a_hurry=True) if url else b""
    except (Unavailable, resize.Busy):
        return  # the next refresh tries again
    except Refusal:
        data = b""
    with locked(nation) as current:
        current.flag_url = url
        services.set_flag(current, "fetched_flag", data)


def _new_account(slug: str) -> User:
    """Named after the nation, with a number added if the name is taken or too like another."""
    taken = names_taken()
    candidates = (f"{slug[:24]}{number if number > 1 else ''}" for number in count(1))
    free = (name for name in candidates if not (why_not(name, taken) or is_name_reserved(name)))
    return User.objects.create_user(next(free), status=User.Status.WAITING)


def changes_to_sync(*, governor: User) -> dict[str, str]:
    """Maps a key to a description of each officer or embassy that differs on NationStates."""
    roles.check_governor(governor, "syncs the region")
    home = regions.require_home()
    facts = client.region(home.slug)
    players = User.objects.filter(is_superuser=False, is_active=True)
    in_office = players.filter(nations__verified=True, nations__slug__in=facts.officers)
    in_charge = players.filter(nations__verified=True, nations__slug__in=facts.moderators)
    here = {each.slug: each for each in Region.objects.filter(embassy=Region.Embassy.OPEN)}
    there = {names.to_id(name): name for name in facts.embassies if names.to_id(name) != home.slug}
    changes = {}
    for player in in_charge.filter(is_staff=False).distinct():
        changes[f"appoint:{player.pk}"] = f"Appoint {player} as an officer"
    for player in players.filter(is_staff=True).exclude(pk__in=in_office):
        changes[f"dismiss:{player.pk}"] = f"Dismiss {player}, who has no verified officer's nation"
    for name in (name for slug, name in there.items() if slug not in here):
        changes[f"open:{name}"] = f"Open an embassy with {name}"
    for region in (region for slug, region in here.items() if slug not in there):
        changes[f"closed:{region}"] = f"Close the embassy with {region}"
    return changes


@transaction.atomic
def apply_sync(*, governor: User, keys: list[str]) -> None:
    """Applies the changes that the governor ticked, without calling NationStates again."""
    roles.check_governor(governor, "syncs the region")
    for verb, _, subject in (key.partition(":") for key in keys):
        if verb in ("open", "closed") and names.is_valid(subject):
            region = regions.region_called(subject)
            regions.answer_embassy(
                moderator=governor, region=region, answer=Region.Embassy(verb), reason=SYNCED
            )
        elif verb in ("appoint", "dismiss") and subject.isdecimal():
            for player in User.objects.filter(pk=subject[:18]):
                set_officer(
                    governor=governor, player=player, is_officer=verb == "appoint", reason=SYNCED
                )
