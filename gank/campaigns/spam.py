"""Takes down a spam account's characters and campaigns, and puts them back."""

from accounts.models import User
from board.fights.sheets import locked
from board.models import Post, Seat
from board.records import Json
from board.threads import members, posting
from gank.campaigns.services import change_readers
from gank.models import Campaign, Character
from gank.models.campaigns import new_token


def describe(player: User) -> dict[str, object]:
    shown = player.characters.exclude(status=Character.Status.REMOVED)
    campaigns = Campaign.objects.filter(members__player=player)
    return {"Its characters": shown.count(), "Its campaigns": campaigns.count()}


def take_down(player: User) -> Json:
    """It leaves every campaign. One that it alone narrates becomes private, and asks for nobody."""
    player.candidacies.all().delete()
    campaigns = {}
    for each in Campaign.objects.filter(members__player=player).order_by("pk"):
        with locked(each) as campaign:
            since = campaign.members_by_id[player.pk].narrates_since
            kept: Json = {"narrates_since": since and since.isoformat()}
            if since and len(campaign.narrators) == 1:
                kept |= {it: getattr(campaign, it) for it in ("call", "token", "members_only")}
                kept["newest_post"] = Post.objects.latest("pk").pk
                campaign.call, campaign.token = "", new_token()
                campaign.expire_tasks()
                campaign.candidates.all().delete()
                change_readers(campaign, members_only=True)
            members.remove(campaign, player)
            campaigns[str(campaign.pk)] = kept
    own = player.characters.filter(is_cast=False)
    statuses = {str(character.pk): character.status for character in own}
    for character in own:
        _set_status(character, Character.Status.REMOVED)
    return {"campaigns": campaigns, "statuses": statuses}


def put_back(player: User, taken_down: Json) -> None:
    for each in Campaign.objects.filter(pk__in=taken_down["campaigns"]).order_by("pk"):
        with locked(each) as campaign:
            kept = taken_down["campaigns"][str(campaign.pk)]
            members.add(campaign, player)
            members.set_narrating(campaign, player, kept["narrates_since"])
            if "call" in kept:
                campaign.call, campaign.token = kept["call"], kept["token"]
                # What was written for members only meanwhile must stay so.
                has_new_posts = Post.objects.filter(
                    thread__forum=campaign, pk__gt=kept["newest_post"]
                ).exists()
                change_readers(campaign, members_only=kept["members_only"] or has_new_posts)
    for character in player.characters.filter(pk__in=taken_down["statuses"]):
        _set_status(character, taken_down["statuses"][str(character.pk)])


def _set_status(character: Character, status: str) -> None:
    Character.objects.filter(pk=character.pk).update(status=status)
    seats, is_shown = (
        Seat.objects.filter(combatant__character=character),
        status != Character.Status.REMOVED,
    )
    seats.update(sheet_url=character.get_absolute_url() if is_shown else "")
    posting.show_picture(seats, character.picture_id if is_shown else None)
