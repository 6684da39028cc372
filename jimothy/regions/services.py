"""The home region, its embassies, its house rules, and who is admitted."""

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from accounts.models import User
from board.fights.sheets import check_owner, locked
from board.matchmaking import challenges
from board.models import Fight, Notification, Removal
from board.moderation import rulings
from board.moderation.recording import recorded
from board.moderation.rulings import NO_REASON
from board.notifications.notify import notify
from board.referee import NotAllowed, Refusal, listed
from board.threads import prose
from board.time import now
from jimothy.models import Belligerent, HouseRulesVersion, Nation, Region
from jimothy.nationstates import names
from jimothy.regions import eligibility
from jimothy.regions.describe_rules import differences

ANSWERS = {
    Region.Embassy.OPEN: (
        Region.Embassy.NONE,
        Region.Embassy.REQUESTED,
        Region.Embassy.REFUSED,
        Region.Embassy.CLOSED,
    ),
    Region.Embassy.REFUSED: (Region.Embassy.REQUESTED,),
    Region.Embassy.CLOSED: (Region.Embassy.OPEN,),
}


def region_called(name: str) -> Region:
    """A name that a moderator has removed still leads to its region, under its new one."""
    if removal := Removal.of_name(name, source="region.name"):
        return Region.objects.get(pk=removal.row_id or 0)
    return Region.objects.get_or_create(slug=names.to_id(name), defaults={"name": name})[0]


@transaction.atomic
def found_home_region(*, governor: User, name: str, open_to_all: bool) -> Region:
    if Region.objects.filter(is_home=True).exists():
        raise Refusal("This site already has its home region.")
    first_rules = HouseRulesVersion(open_to_all=open_to_all, note="The site was founded.")
    change_house_rules(governor=governor, version=first_rules)
    region = region_called(name)
    region.name, region.is_home = name, True
    region.save()
    return region


@transaction.atomic
def change_house_rules(*, governor: User, version: HouseRulesVersion) -> None:
    if not governor.is_governor:
        raise NotAllowed("Only the governor changes the house rules.")
    version.made_by = governor
    put_in_force(version)


def put_in_force(version: HouseRulesVersion) -> None:
    """A war takes its rules as it starts, so the players of proposed wars are told."""
    current = HouseRulesVersion.in_force()
    version.number = current.number + 1
    version.save(force_insert=True)
    if changes := differences(current.figures, version.figures):
        seats = Belligerent.objects.filter(fight__status=Fight.Status.PROPOSED)
        players = User.objects.filter(pk__in=seats.values("player"))
        words = f"The house rules have changed: {listed(map(str, changes))}. "
        words += "Any war of yours that has not started will use them."
        notify(players, Notification.Kind.NEWS, words, f"{reverse('jimothy:rules')}#house-rules")


@transaction.atomic
def request_embassy(*, player: User, nation: Nation, message: str) -> None:
    check_owner(player, nation)
    region = Region.objects.select_for_update().get(pk=nation.region_id)
    if region.is_home or region.embassy in (Region.Embassy.OPEN, Region.Embassy.REQUESTED):
        raise Refusal(f"{region} need not ask: {region.relation.lower()}.")
    region.embassy = Region.Embassy.REQUESTED
    region.embassy_request = f"{nation}: {message or 'no message'}"
    region.save()
    rulings.ask_moderators(f"Answer the embassy request of {region}", region, player)


def may_answer(region: Region, answer: Region.Embassy) -> bool:
    return not region.is_home and region.embassy in ANSWERS[answer]


def answer_embassy(
    *, moderator: User, region: Region, answer: Region.Embassy, reason: str = NO_REASON
) -> None:
    with recorded(region):
        region = Region.objects.get(pk=region.pk)
        if not may_answer(region, answer):
            raise Refusal(f"That does not apply to {region}: {region.relation.lower()}.")
        rulings.issue(
            moderator=moderator,
            summary=f"{region}: {answer.label}",
            reason=reason,
            about=region,
            aspect="embassy",
            parties=User.objects.filter(nations__region=region, is_active=True).distinct(),
            # A new request is a new question, whatever the governor said to the last.
            since=now() if region.embassy == Region.Embassy.REQUESTED else None,
        )
        region.embassy = answer
        region.save()
        if answer == Region.Embassy.OPEN:
            lead_back(region.nations.all())
        rules = HouseRulesVersion.in_force()
        shut_out = (
            region.nations.exclude(eligibility.admitted(rules)) if not rules.open_to_all else ()
        )
        challenges.withdraw_for("jimothy", [it.pk for it in shut_out], f"{region} has no embassy.")


def ask_to_confirm(nation: Nation) -> None:
    """Tells the moderators, if it now waits for them."""
    obstacle = eligibility.obstacle(nation, HouseRulesVersion.in_force())
    if obstacle and obstacle.is_queued and nation.region.embassy != Region.Embassy.REQUESTED:
        rulings.ask_moderators(f"Confirm that {nation} is in {nation.region}", nation, nation.owner)


def lead_back(nations: QuerySet[Nation]) -> None:
    """To the page that each was founded for, now that it may fight."""
    admitted = eligibility.admitted(HouseRulesVersion.in_force())
    for nation in nations.filter(admitted).exclude(came_for="").select_related("owner"):
        words = f"{nation} can now fight. Go back to what you came for"
        notify([nation.owner], Notification.Kind.TURN, words, nation.came_for, in_public=None)
        Nation.objects.filter(pk=nation.pk).update(came_for="")


@transaction.atomic
def confirm_region(
    *, moderator: User, nation: Nation, found: bool = True, reason: str = NO_REASON
) -> None:
    """It is about the region that the moderator saw, so it is refused if the nation has moved."""
    with recorded(nation), locked(nation) as current:
        if current.region_id != nation.region_id or current.region_confirmed:
            raise Refusal(f"{nation} no longer waits to be confirmed in {nation.region}.")
        summary = f"{nation} is {'confirmed' if found else 'not found'} in {nation.region}"
        rulings.issue_on_sheet(moderator, current, summary, reason, aspect="region", since=now())
        current.region_confirmed, current.region_doubted = found, not found
    lead_back(Nation.objects.filter(pk=nation.pk))


@transaction.atomic
def admit(*, moderator: User, nation: Nation, admitted: bool, reason: str = NO_REASON) -> None:
    with recorded(nation), locked(nation) as nation:
        if nation.admitted != admitted:
            summary = (
                f"{nation} is {'now' if admitted else 'no longer'} admitted whatever its region"
            )
            rulings.issue_on_sheet(moderator, nation, summary, reason, aspect="admitted")
            nation.admitted = admitted
    lead_back(Nation.objects.filter(pk=nation.pk))


def write_welcome(*, moderator: User, region: Region, text: str) -> None:
    rulings.check_moderator(moderator)
    with locked(region) as current:
        prose.save(current, text, writer=moderator)
