"""The home region, its embassies, its house rules, and who is admitted."""

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from accounts.models import User
from board import roles
from board.fights.sheets import check_owner, locked
from board.matchmaking import challenges
from board.models import Fight, Notification, Removal
from board.moderation import rulings
from board.moderation.record_changes import recorded
from board.moderation.rulings import NO_REASON
from board.notifications.notify import ask_moderators, notify
from board.referee import Refusal, listed
from board.threads import prose
from board.time import now
from jimothy.models import Belligerent, HouseRulesVersion, Nation, Region
from jimothy.nationstates import names
from jimothy.regions import eligibility
from jimothy.regions.describe_rules import differences

# The states of an embassy from which each answer may be given.
ANSWERS = {
    Region.Embassy.OPEN: set(Region.Embassy) - {Region.Embassy.OPEN},
    Region.Embassy.REFUSED: {Region.Embassy.REQUESTED},
    Region.Embassy.CLOSED: {Region.Embassy.OPEN},
}


def require_home() -> Region:
    if (home := Region.home()) is None:
        raise Refusal("This site has no home region yet.")
    return home


def region_called(name: str) -> Region:
    """Gets or creates a region. A name that a moderator removed finds the renamed region."""
    if removal := Removal.of_name(name, source="region.name"):
        return Region.objects.get(pk=removal.row_id or 0)
    return Region.objects.get_or_create(slug=names.to_id(name), defaults={"name": name})[0]


@transaction.atomic
def found_home_region(*, governor: User, name: str, open_to_all: bool) -> Region:
    if Region.home():
        raise Refusal("This site already has its home region.")
    first_rules = HouseRulesVersion(open_to_all=open_to_all, note="The site was founded.")
    change_house_rules(governor=governor, version=first_rules)
    region = region_called(name)
    region.name, region.is_home = name, True
    region.save()
    return region


@transaction.atomic
def change_house_rules(*, governor: User, version: HouseRulesVersion) -> None:
    roles.check_governor(governor, "changes the house rules")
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
    ask_moderators(f"Answer the embassy request of {region}", region, player)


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
            # The governor's ruling on an earlier request does not bind the answer to a new one.
            since=now() if region.embassy == Region.Embassy.REQUESTED else None,
        )
        region.embassy = answer
        region.save()
        if answer == Region.Embassy.OPEN:
            notify_admitted(region.nations.all())
        if not (rules := HouseRulesVersion.in_force()).open_to_all:
            barred = [it.pk for it in region.nations.exclude(eligibility.admitted(rules))]
            challenges.withdraw_for("jimothy", barred, f"{region} has no embassy.")


def ask_to_confirm(nation: Nation) -> None:
    """Notifies the moderators if the nation now needs their confirmation."""
    obstacle = eligibility.obstacle(nation, HouseRulesVersion.in_force())
    if obstacle and obstacle.is_queued and nation.region.embassy != Region.Embassy.REQUESTED:
        ask_moderators(f"Confirm that {nation} is in {nation.region}", nation, nation.owner)


def notify_admitted(nations: QuerySet[Nation]) -> None:
    """Sends each nation that may now fight a link to the page that it was founded from."""
    admitted = eligibility.admitted(HouseRulesVersion.in_force())
    for nation in nations.filter(admitted).exclude(came_for="").select_related("owner"):
        words = f"{nation} can now fight. Go back to what you came for"
        notify([nation.owner], Notification.Kind.TURN, words, nation.came_for, in_public=None)
        Nation.objects.filter(pk=nation.pk).update(came_for="")


@transaction.atomic
def confirm_region(
    *, moderator: User, nation: Nation, found: bool = True, reason: str = NO_REASON
) -> None:
    """Refused if the nation has moved since the moderator loaded it."""
    with recorded(nation), locked(nation) as current:
        if current.region_id != nation.region_id or current.region_confirmed:
            raise Refusal(f"{nation} no longer waits to be confirmed in {nation.region}.")
        summary = f"{nation} is {'confirmed' if found else 'not found'} in {nation.region}"
        rulings.issue_on_sheet(moderator, current, summary, reason, aspect="region", since=now())
        current.region_confirmed, current.region_doubted = found, not found
    notify_admitted(Nation.objects.filter(pk=nation.pk))


@transaction.atomic
def admit(*, moderator: User, nation: Nation, admitted: bool, reason: str = NO_REASON) -> None:
    with recorded(nation), locked(nation) as nation:
        if nation.admitted != admitted:
            when = "now" if admitted else "no longer"
            summary = f"{nation} is {when} admitted whatever its region"
            rulings.issue_on_sheet(moderator, nation, summary, reason, aspect="admitted")
            nation.admitted = admitted
    notify_admitted(Nation.objects.filter(pk=nation.pk))


def write_welcome(*, moderator: User, region: Region, text: str) -> None:
    roles.check_moderator(moderator)
    with locked(region) as current:
        prose.save(current, text, writer=moderator)
