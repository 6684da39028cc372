"""Starting a campaign, its settings, and its end."""

from django.db import transaction

from accounts.models import User
from board import access, newcomers, permissions
from board.locks import advisory_lock
from board.models import Fight, Forum, Picture, Post, Thread
from board.referee import Refusal, listed
from board.threads import members, prose, read_markers, rerender
from board.time import now
from gank.campaigns import common, hidden_numbers
from gank.models import Campaign, Character, Handout
from gank.models.campaigns import new_token

MOST_NARRATED = 20


@transaction.atomic
def start(*, player: User, name: str, members_only: bool = True) -> Campaign:
    permissions.check_game_is_on("gank")
    permissions.check_may_post(player, name)
    newcomers.use_invitations(player)
    advisory_lock(f"campaigns of {player.pk}")
    narrated = player.memberships.filter(narrates_since__isnull=False, forum__is_ended=False)
    if narrated.count() >= MOST_NARRATED:
        raise Refusal(f"A player narrates at most {MOST_NARRATED} campaigns. End one first.")
    campaign = Campaign.objects.create(
        name=name, slug=new_token(), game="gank", has_members=True, members_only=members_only
    )
    campaign.slug = f"campaign-{campaign.pk}"
    campaign.talk = campaign.threads.create(title="Table talk", author=player, pinned=True)
    campaign.save()
    members.add(campaign, player)
    members.set_narrating(campaign, player, now())
    common.note(campaign, f"{player} starts the campaign")
    read_markers.follow(player=player, thread=campaign.talk, following=True)
    return campaign


def describe(
    *, player: User, campaign: Campaign, name: str, pitch: str, picture: bytes | None, call: str
) -> None:
    """`picture` is a new one, empty to remove the old one, or None to keep it."""
    with common.narrated(player, campaign) as campaign:
        campaign.name, campaign.call = name, call
        prose.save(campaign, pitch, writer=player)
        if picture is not None:
            campaign.picture = Picture.replacing(campaign.picture_id, picture)


def set_rules(*, player: User, campaign: Campaign, **rules: object) -> None:
    """Sheets that have been built, and fights that have begun, stay as they are."""
    with common.narrated(player, campaign) as campaign:
        if any(getattr(campaign, name) != value for name, value in rules.items()):
            hid = campaign.hides_numbers
            vars(campaign).update(rules)
            if campaign.hides_numbers != hid:
                hidden_numbers.follow_the_rules(campaign)
            post = common.note(campaign, f"{player} changes the table's rules")
            common.notify_members(campaign, "The table's rules have changed", post, but=player)


def write_notes(*, player: User, campaign: Campaign, notes: str) -> None:
    with common.narrated(player, campaign) as campaign:
        campaign.notes = notes


def set_members_only(*, player: User, campaign: Campaign, members_only: bool) -> None:
    """An ended campaign cannot go public, since its members can no longer edit their posts."""
    with common.narrated(player, campaign, even_when_ended=members_only) as campaign:
        if campaign.members_only == members_only:
            raise Refusal(f"It is already {'members-only' if members_only else 'public'}.")
        if not members_only:
            newcomers.check_may_open_campaign(player)
        change_readers(campaign, members_only=members_only)
        words = f"{player} lets {'only members' if members_only else 'everyone'} read"
        common.announce(campaign, words, but=player)


def change_readers(campaign: Campaign, *, members_only: bool) -> None:
    """The caller holds the campaign's lock."""
    members.set_members_only(campaign, members_only)
    campaign.save()
    posts = Post.objects.filter(thread__forum=campaign)
    rerender.rerender_quotations_of(posts, only_outside=True)
    campaign.refresh_from_db()  # its pitch may have been rerendered


def describe_public(campaign: Campaign) -> dict[str, object]:
    """Describe how much of the campaign a visitor can read."""
    posts = Post.objects.filter(thread__forum=campaign).exclude(text="")
    rows = {
        "Its name, pitch, members and rules": Forum.objects.filter(pk=campaign.pk),
        "Threads": Thread.objects.filter(forum=campaign),
        "Posts": posts,
        "Sheets, with their ledgers": Character.objects.filter(campaign=campaign),
        "Handouts": Handout.objects.filter(campaign=campaign),
    }
    counts = {name: access.readable(None, each).count() for name, each in rows.items()}
    first, *rest = counts
    return {first: "public" if counts[first] else "private"} | {
        name: f"{counts[name]} public" for name in rest
    }


def set_ended(*, player: User, campaign: Campaign, is_ended: bool) -> None:
    with common.narrated(player, campaign, even_when_ended=True) as campaign:
        if campaign.is_ended == is_ended:
            raise Refusal(f"It has {'already' if is_ended else 'not'} ended.")
        if running := campaign.encounters.filter(status__in=Fight.OPEN):
            raise Refusal(f"First bring {listed(f'“{each}”' for each in running)} to an end.")
        words = f"{player} {'ends' if is_ended else 'reopens'} the campaign"
        common.announce(campaign, words, but=player)
        campaign.is_ended = is_ended
