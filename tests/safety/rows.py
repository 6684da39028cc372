"""The rows that the routes in `routes.py` name. The benchmark uses them too."""

from base64 import b64encode
from dataclasses import replace
from datetime import timedelta

from board.images import post_images
from board.matchmaking import challenges, matchmakers
from board.models import Forum, Picture, Ruling, Season
from board.notifications.notify import UNSUBSCRIBE
from board.threads import posting
from board.time import now
from board.tournaments import services as tournaments
from gank.campaigns import cast, joining, party
from gank.campaigns import services as running
from gank.models import Campaign, CatalogueEntry, Character
from gank.rules.building import Build
from jimothy.models import Nation, Rmb, RmbWar
from jimothy.nationstates.responses import Message
from jimothy.regions import services as regions
from jimothy.rmb import assign_posts, confirming
from tests.factories import (
    PASSWORD,
    NationFactory,
    declare,
    fresh,
    make_character,
    open_encounter,
    picture,
    player,
    rule,
)
from tests.moves import make_move


def campaigns(governor, owner, other, outsider, original):
    campaign = running.start(player=owner, name="The table")
    joining.join_by_link(player=other, campaign=campaign, token=campaign.token)
    runs = {"player": owner, "campaign": campaign}
    newcomer, sent_back = (party.copy_in(**runs, original=original, name=it) for it in "AB")
    party.send_back(player=owner, character=sent_back, reason="Too short.")
    build = Build(**original.build)
    theirs = party.build(player=other, campaign=campaign, name="C", build=build, own_names={})
    calling = running.start(player=other, name="The open table", members_only=False)
    Campaign.objects.filter(pk=calling.pk).update(call="All are welcome.")
    joining.join_by_link(player=owner, campaign=calling, token=calling.token)
    joining.invite(player=other, campaign=calling, invited=outsider)
    rule(governor, other, "Warn", kind="suspension")
    asked = {"status": "asked", "circumstance": "Swam", "scores": ["mind"]}
    return {
        "campaign": campaign,
        "table_talk": campaign.talk,
        "proposal": theirs.proposals.create(terms={"name": "An oar"}),
        "calling": calling,
        "player": other,
        "newcomer": newcomer,
        "sent_back": sent_back,
        "guest": party.copy_in(player=owner, campaign=calling, original=original, name="D"),
        "villain": cast.add(**runs, details=replace(cast.BLANK, name="Villain")),
        "asked_feat": newcomer.feats.create(kind="deed", **asked),
        "alteration": newcomer.alterations.create(status="asked", text="A limp"),
        "handout": campaign.handouts.create(author=owner, title="A map"),
        "own_item": CatalogueEntry.objects.create(
            campaign=campaign, kind="item", slug="own-1", name="Paddle"
        ),
    }


def make(governor, outsider, tusk, grenadia, tusk_reach, grenadia_nation, brine, sable):
    """The value of each placeholder in ROUTES. The "owner" of these rows is tusk."""
    won = declare(tusk_reach, grenadia_nation, stakes="A song.")
    make_move(grenadia, won, "Accept the war and its stakes")
    make_move(tusk, won, "Attack", defense_forces="30000")
    war = declare(fresh(tusk_reach), fresh(grenadia_nation))
    make_move(grenadia, war, "Accept the war")
    make_move(tusk, war, "Attack", "Fire!", defense_forces="1000")
    rule(governor, tusk.user, "Warn", kind="warning")
    Ruling.objects.update(role="officer")
    Nation.objects.filter(pk=tusk_reach.pk).update(joined_association=True)
    NationFactory(name="Unclaimed", claim_token="token")
    NationFactory(name="Far Isle", owner=tusk.user, region=regions.region_called("Afar"))
    altered, tired = make_character(tusk, "Altered"), make_character(tusk, "Tired")
    altered.alterations.create(encounter=open_encounter(altered, sable))
    Character.objects.filter(pk=tired.pk).update(at_rest=False)
    flag = Picture.objects.create(data=picture())
    Nation.objects.filter(pk=tusk_reach.pk).update(uploaded_flag=flag)
    rows = {
        "owner": tusk.user,
        "war": war,
        "seat": war.belligerents[0],
        "post": war.thread.posts.get(text="Fire!"),
        "ruling": Ruling.objects.get(),
        "nation": tusk_reach,
        "debtor": won.belligerents[1],
        "picture": flag,
        "character": brine,
        "altered": altered,
        "tired": tired,
        "swag": brine.swag.create(name="A shell"),
        "feat": brine.feats.create(kind="deed", circumstance="Swam", scores=["mind"]),
    }
    rmb = Rmb.objects.create(region=tusk_reach.region)
    attack = "We hit [nation]Unclaimed[/nation] for 6 damage. Current HP: 20"
    assign_posts.add(rmb, Message("tusk_reach", attack, 1, now()))
    rows |= {"rmb_war": RmbWar.objects.get(), "rmb_post": rmb.posts.get()}
    ours = {"matchmaker": matchmakers.every()["gank"], "sheet": brine, "close_only": False}
    rows["challenge"] = challenges.post(player=tusk.user, **ours)
    terms = {"name": "The Cup", "kind": "league", "starts_at": now() + timedelta(days=1)}
    cup = tournaments.create(player=governor.user, forum=Forum.objects.get(slug="gank"), **terms)
    tournaments.enter(player=tusk.user, tournament=cup, sheet=brine)
    season = Season.objects.create(name="Spring", first_day=now().date(), last_day=now().date())
    rows |= {"tournament": cup, "season": season}
    rows |= campaigns(governor, tusk.user, player("other").user, outsider.user, brine)
    art = post_images.add(player=tusk.user, picture=picture(), alt="A dot")
    posting.reply(player=tusk.user, thread_id=war.pk, text=art.tag)
    return {name: row.pk for name, row in rows.items()} | {
        "token": rows["campaign"].token,
        "art": art.key,
        "dot": b64encode(picture("blue")).decode(),
        "seen": fresh(war).entry_count,
        "stamp": confirming.stamp(rows["rmb_war"]),
        "password": PASSWORD,
        "next_week": (now() + timedelta(days=7)).date(),
        "unsubscribe": UNSUBSCRIBE.sign(str(tusk.user.pk)),
    }
