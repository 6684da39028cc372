"""The home region, its embassies, its house rules, and who is admitted."""

from django.db import transaction

from accounts.models import User
from board.fights.sheets import check_owner
from board.models import Notice
from board.moderation.rulings import check_moderator
from board.notices.notifying import notify
from board.referee import NotAllowed, Refusal
from jimothy.models import HouseRulesVersion, Nation, Region
from jimothy.nationstates import names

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
    version.number = HouseRulesVersion.in_force().number + 1
    version.made_by = governor
    version.save(force_insert=True)


@transaction.atomic
def request_embassy(*, player: User, nation: Nation, message: str) -> None:
    check_owner(player, nation)
    region = Region.objects.select_for_update().get(pk=nation.region_id)
    if region.is_home or region.embassy in (Region.Embassy.OPEN, Region.Embassy.REQUESTED):
        raise Refusal(f"{region} need not ask: {region.relation.lower()}.")
    region.embassy = Region.Embassy.REQUESTED
    region.embassy_request = f"{nation}: {message or 'no message'}"
    region.save()


def may_answer(region: Region, answer: Region.Embassy) -> bool:
    return not region.is_home and region.embassy in ANSWERS[answer]


@transaction.atomic
def answer_embassy(*, moderator: User, region: Region, answer: Region.Embassy) -> None:
    check_moderator(moderator)
    region = Region.objects.select_for_update().get(pk=region.pk)
    if not may_answer(region, answer):
        raise Refusal(f"That does not apply to {region}: {region.relation.lower()}.")
    region.embassy = answer
    region.save()
    owners = User.objects.filter(nations__region=region)
    notify(owners, Notice.Kind.RULING, f"{region}: {region.relation}.", region.get_absolute_url())


def confirm_region(*, moderator: User, nation: Nation) -> None:
    """Confirms the region that the moderator saw, even if the nation has moved since."""
    check_moderator(moderator)
    waiting = Nation.objects.filter(pk=nation.pk, region=nation.region_id, region_confirmed=False)
    if waiting.update(region_confirmed=True):
        notify_owner(nation, f"An officer has confirmed that {nation} is in {nation.region}.")


def admit(*, moderator: User, nation: Nation, admitted: bool) -> None:
    check_moderator(moderator)
    if Nation.objects.filter(pk=nation.pk, admitted=not admitted).update(admitted=admitted):
        when = "now" if admitted else "no longer"
        notify_owner(nation, f"{nation} is {when} admitted whatever its region.")


def notify_owner(nation: Nation, news: str) -> None:
    notify([nation.owner], Notice.Kind.RULING, news, nation.get_absolute_url())
