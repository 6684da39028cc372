"""What the site takes from NationStates. Each call is made before any transaction opens."""

from dataclasses import dataclass
from io import BytesIO
from itertools import count

from django.db import transaction
from django.db.models import Q

from accounts.models import User, names_taken
from accounts.names import why_not
from accounts.reserved import is_name_reserved
from board import access
from board.fights.sheets import locked
from board.images import resize
from board.models import Punishment, Removal
from board.moderation.player_rulings import set_officer
from board.referee import NotAllowed, Refusal, why_refused
from board.time import now
from jimothy.models import Nation, Region
from jimothy.nations import services
from jimothy.nationstates import client, names
from jimothy.nationstates.replies import NationFacts, Unavailable
from jimothy.regions import services as regions

SYNCED = "To match NationStates."


def prove(*, player: User | None, name: str, code: str) -> Nation:
    """It becomes the player's. A visitor gets the account that verified it, or a new one."""
    slug = names.to_id(name)
    facts = client.verify(slug, code)
    if facts is None:
        raise Refusal("NationStates did not accept that code. A code works once, so get a new one.")
    with transaction.atomic():
        renamed = Removal.of_name(name, source="nation.name")
        nation = Nation.objects.filter(Q(pk=renamed.row_id) if renamed else Q(slug=slug)).first()
        if nation and not nation.owner.is_active and nation.dbid in ("", facts.dbid):
            for punishment in access.in_force(nation.owner, *Punishment.BARRING):
                ends = f"{punishment.ends_at:%d %b %Y}"
                raise Refusal(f"The player of {nation} is under a punishment until {ends}.")
        # A name can pass to a new player, who must not inherit the old one's account.
        same_nation = nation and nation.verified and facts.dbid and nation.dbid == facts.dbid
        owner = player or (
            nation.owner
            if nation and same_nation
            else _new_account(nation.slug if nation else slug)
        )
        if nation is None:
            access.check_may_write(owner)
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
    _fetch_flag(nation, facts.flag_url)
    return nation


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
    removals = Removal.objects.filter(source="nation.name", row_id=nation.pk, in_force=True)
    first = removals.order_by("pk").first()
    return names.to_id(first.was) if first and first.was else nation.slug


def _may_publish(nation: Nation) -> bool:
    """What a player sets on NationStates is theirs too, and must not get round a mute."""
    return not why_refused(access.check_may_write, nation.owner)


def _store(nation: Nation, facts: NationFacts) -> None:
    changes: dict[str, object] = {}
    removed = Removal.objects.filter(row_id=nation.pk, in_force=True)
    is_barred = removed.filter(source__in=("nation.name", "nation.full_name")).exists()
    if _may_publish(nation) and not is_barred:  # a full name has the name in it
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
    """One that is missing or cannot be drawn leaves the upload in its place."""
    if url == nation.flag_url or len(url) > 300 or not _may_publish(nation):
        return
    try:
        data = resize.shrink(BytesIO(client.flag(url)), in_a_hurry=True) if url else b""
    except (Unavailable, resize.Busy):
        return  # the next look tries again
    except Refusal:
        data = b""
    with locked(nation) as current:
        current.flag_url = url
        services.set_flag(current, "fetched_flag", data)


def _new_account(slug: str) -> User:
    """Named after the nation, with a number if that would pass for somebody else."""
    taken = names_taken()
    candidates = (f"{slug[:24]}{number if number > 1 else ''}" for number in count(1))
    free = (name for name in candidates if not (why_not(name, taken) or is_name_reserved(name)))
    user = User(username=next(free))
    user.set_unusable_password()
    user.save()
    return user


@dataclass(frozen=True)
class Change:
    key: str
    words: str


def changes_to_sync(*, governor: User) -> list[Change]:
    """How the home region's officers and embassies here differ from those on NationStates."""
    _check_governor(governor)
    home = Region.home()
    if home is None:
        raise Refusal("This site has no home region yet.")
    facts = client.region(home.slug)
    players = User.objects.filter(is_superuser=False, is_active=True)
    in_office = players.filter(nations__verified=True, nations__slug__in=facts.officers).distinct()
    in_charge = facts.officers - facts.powerless
    to_appoint = players.filter(nations__verified=True, nations__slug__in=in_charge).distinct()
    out_of_office = players.filter(is_staff=True).exclude(pk__in=in_office)
    here = {each.slug: each for each in Region.objects.filter(embassy=Region.Embassy.OPEN)}
    there = {names.to_id(name): name for name in facts.embassies if names.to_id(name) != home.slug}
    return [
        *(
            Change(f"appoint:{p.pk}", f"Appoint {p} as an officer")
            for p in to_appoint.filter(is_staff=False)
        ),
        *(
            Change(f"dismiss:{p.pk}", f"Dismiss {p}, who has no verified officer's nation")
            for p in out_of_office
        ),
        *(
            Change(f"open:{n}", f"Open an embassy with {n}")
            for s, n in there.items()
            if s not in here
        ),
        *(
            Change(f"closed:{r}", f"Close the embassy with {r}")
            for s, r in here.items()
            if s not in there
        ),
    ]


@transaction.atomic
def apply_sync(*, governor: User, keys: list[str]) -> None:
    """Exactly the changes that the governor saw and ticked, with no second call."""
    _check_governor(governor)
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


def _check_governor(player: User) -> None:
    if not player.is_governor:
        raise NotAllowed("Only the governor syncs the region.")
