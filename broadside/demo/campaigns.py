"""The demo's campaigns: one that everyone can read, and one for its members only."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from io import BytesIO
from typing import Any

from accounts.models import User
from board import personas
from board.fights.choice import Submission
from board.images import post_images, resize
from board.threads import posting
from board.time import backdated
from broadside.demo.scripts import ScriptedThread
from gank.campaigns import (
    cast,
    challenges,
    clashes,
    fights,
    handouts,
    joining,
    narrator_actions,
    party,
    passing_time,
    scenes,
)
from gank.campaigns import services as campaigns
from gank.catalogue.entries import Catalogue
from gank.encounters import fighting
from gank.models import Campaign, Character, Handout, SceneChallenge, WaitingClash
from gank.rules import moves
from gank.rules.character import Ability
from gank.rules.scenes import Challenge
from gank.rules.stunts import Consequence

LIGHTHOUSE = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 240 135">
<path d="M0 0h240v135H0z" fill="#22384a"/><circle cx="52" cy="34" r="13" fill="#ebdfbd"/>
<circle cx="58" cy="30" r="12" fill="#22384a"/><path d="M0 98h240v37H0z" fill="#11665a"/>
<path d="M118 112l16-17 24-7 30 4 24 20z" fill="#211c16"/>
<path d="M152 92l5-54h14l5 54z" fill="#ebdfbd"/><path d="M155 60h18l1 12h-20z" fill="#a8261c"/>
<path d="M154 38h20v-3h-3v-9l-7-7-7 7v9h-3z" fill="#211c16"/>
<path d="M48 108h26l-5 6H53zM60 106V86l12 20z" fill="#ebdfbd"/>
<path d="M14 122h22m50-4h18m30 8h30m40-6h20" stroke="#9cc3bb"/></svg>"""
LAST_PAGE = """[i]Found under the teapot, in the keeper's hand.[/i]
{sketch}
[b]Monday.[/b] Wind west. Lamp lit. A lady called, and admired the lens.
[b]Tuesday.[/b] Wind west. Lamp lit. The lady called again, with a tape measure.
[b]Wednesday.[/b] Wind"""


class Scene(ScriptedThread):
    def __init__(self, days_ago: float, narrator: User, **opening: Any) -> None:
        super().__init__(days_ago, scenes.open_scene, player=narrator, **opening)
        self.narrator = narrator

    def speak(self, who: Character | None, text: str, whisper_to: User | None = None) -> None:
        """With no character, it is the narrator who speaks."""
        self.then(
            posting.reply,
            player=who.owner if who else self.narrator,
            thread_id=self.thread_id,
            text=text,
            persona=personas.key_of(who) if who else personas.NARRATOR,
            whisper_to=[whisper_to.pk] if whisper_to else None,
        )

    def play(self, player: User, service: Callable[..., object], text: str, /, **rest: Any) -> None:
        self.then(service, submission=Submission(self.thread_id, player, None, 0, text), **rest)

    def narrate(self, service: Callable[..., object], text: str = "", /, **rest: Any) -> None:
        self.play(self.narrator, service, text, **rest)

    def clash(self, actor: Character, target: Character, score: Ability, text: str) -> None:
        move: dict[str, Any] = {"with_": score, "against": score, "using": []}
        self.play(actor.owner, clashes.challenge, text, actor=actor, target=target, move=move)


def fill(players: dict[str, User]) -> None:
    _the_slow_post(players["sable"])
    _the_dark_lighthouse(players["grenadia"])


def _the_slow_post(narrator: User) -> None:
    with backdated(timedelta(days=14)):
        campaign, (marrow, pip) = _start_campaign(
            narrator,
            ("Marrow", "Pip Tarrow"),
            members_only=False,
            name="The Slow Post",
            pitch="A sack of letters has turned up behind the sorting-office stove, forty years "
            "late. The rules say that every one must be delivered.",
            call="A gentle road story, at two or three posts a week. Newcomers are welcome.",
        )
        goose = _cast(
            narrator,
            campaign,
            "hound",
            name="The Toll Goose",
            species="Goose",
            colours="white, grey",
        )
    scene = Scene(
        12,
        narrator,
        campaign=campaign,
        title="The first letter",
        text="It is addressed to [i]The Miller's Youngest, Over the Bridge[/i]. The bridge is "
        "still there. So, in the exact middle of it, is a goose.",
        present=[marrow, pip, goose],
    )
    scene.speak(marrow, "Marrow bows. “We carry the post, madam, and the post pays no toll.”")
    scene.clash(pip, goose, "mind", "Pip writes the goose a receipt, and asks for his change.")
    scene.speak(goose, "The goose reads the receipt, eats it, and stands aside.")
    scene.speak(None, "The miller's youngest is sixty-one. She has put the kettle on.")


def _the_dark_lighthouse(narrator: User) -> None:
    with backdated(timedelta(days=8)):
        drawing = resize.shrink(BytesIO(LIGHTHOUSE.encode()), post_images.LARGE)
        campaign, (brine, sable) = _start_campaign(
            narrator,
            ("Brine", "Sable"),
            name="The Dark Lighthouse",
            pitch="The lamp on Gannet Rock has been out for three nights, and the herring fleet "
            "is due home on the fifth. Somebody has to row over and ask why.",
            picture=drawing,
        )
        notes = "Steals only what shines, and always leaves a thank-you note."
        villain = _cast(
            narrator,
            campaign,
            "schemer",
            name="Madam Glim",
            species="Magpie",
            colours="black and white",
            notes=notes,
            recurs=True,
        )
        rat = _cast(narrator, campaign, "hound", name="Wharf Rat", species="Rat")
        _cast(
            narrator,
            campaign,
            "mystic",
            name="Keeper Oddny",
            species="Puffin",
            colours="black and white",
            recurs=True,
        )
        campaigns.write_notes(
            player=narrator, campaign=campaign, notes="The keeper is in the oil store, and cross."
        )
        alt = "A dark lighthouse on a rock, under a thin moon"
        sketch = post_images.add(player=narrator, picture=drawing, alt=alt)
        page = _handout(narrator, campaign, "The keeper's log", LAST_PAGE.format(sketch=sketch.tag))
        handouts.set_shown(player=narrator, handout=page, is_shown=True)
        _handout(narrator, campaign, "A thank-you note", "[i]So kind. It just fits. G.[/i]")
    _the_landing(narrator, campaign, brine, sable)
    _the_lamp_room(narrator, campaign, brine, sable, villain, rat)


def _the_landing(narrator: User, campaign: Campaign, brine: Character, sable: Character) -> None:
    scene = Scene(
        6,
        narrator,
        campaign=campaign,
        title="The landing at Gannet Rock",
        text="The boat grates on shingle. Above you the tower is a hole cut in the stars. Its "
        "door stands open, and the keeper's supper is still on the table.",
        present=[brine, sable],
    )
    scene.speak(brine, "Brine ties up with three knots. “Nobody leaves a good supper by choice.”")
    scene.speak(sable, "“It would be a shame to waste it,” says Sable, from the keeper's chair.")
    scene.speak(
        None,
        "Under your boot is a long black feather, with a silver thread tied round it. You have "
        "seen one before, on the night that the harbour bell went missing.",
        whisper_to=brine.owner,
    )
    scene.clash(sable, brine, "mind", "“You have gone very quiet. What are you standing on?”")
    scene.play(
        brine.owner,
        clashes.allow,
        "Brine studies the ceiling. He has never been good at this.",
        clash=WaitingClash.objects.get(actor=sable),
    )
    scene.narrate(
        narrator_actions.give_swag,
        "A hook by the door holds the one light left on the rock.",
        character=brine,
        item="a storm lantern",
    )
    hinges = Challenge(
        ability="body",
        number=14,
        success=Consequence(),
        failure=Consequence(kind="damage", amount=1),
    )
    text = "The gale tears the door off. Somebody has to get it back on its hinges."
    scene.narrate(challenges.set_challenge, text, facing=[brine], terms=hinges)
    door = SceneChallenge.objects.get(character=brine)
    scene.play(brine.owner, challenges.face, "Brine leans on it until it agrees.", challenge=door)
    scene.narrate(passing_time.pass_time, "The gale pins you in the kitchen until dawn.", days=1)
    scene.narrate(
        scenes.close,
        "Brine and Sable found the keeper gone, her log broken off, and a feather on the floor.",
    )


def _the_lamp_room(
    narrator: User,
    campaign: Campaign,
    brine: Character,
    sable: Character,
    villain: Character,
    rat: Character,
) -> None:
    scene = Scene(
        1.2,
        narrator,
        campaign=campaign,
        title="The lamp room",
        text="Two hundred steps up, the great lens hangs from a rope, halfway out of the window. "
        "A magpie in a silver shawl is calling directions to somebody below.",
        present=[brine, sable, villain],
    )
    scene.speak(villain, "“Visitors! Do mind the rope, dears. It is holding my new chandelier.”")
    scene.speak(brine, "“There are forty boats out there, madam, looking for that chandelier.”")
    scene.clash(sable, villain, "mind", "Sable remarks that the moon is bigger, and unguarded.")
    scene.narrate(scenes.bring_on, "Madam Glim whistles, twice.", character=rat, count=2)
    text = "“Show them the stairs,” she says. “All of them, quickly.”"
    fight = ScriptedThread(
        0.6,
        fights.start,
        submission=Submission(scene.thread_id, narrator, None, 0, text),
        ours=[brine, sable],
        theirs=[villain, rat],
    )
    jibe = moves.Attack(by="Madam Glim", target="Brine", with_="mind", against="mind")
    rush = moves.Attack(by="Wharf Rat 1", target="Sable", with_="body", against="body")
    text = (
        "“Was it three knots that you tied, dear, or only two?” One rat charges. The other waits."
    )
    fight.then(
        fighting.act_together,
        submission=Submission(fight.thread_id, narrator, None, None, text),
        several=[jibe, rush, moves.Assist(by="Wharf Rat 2")],
    )
    lure = moves.Attack(by="Sable", target="Wharf Rat 1", with_="mind", against="mind")
    text = "Sable mentions a keeper's supper, going cold downstairs."
    fight.do("Sable", fighting.act, text, move=lure)
    fight.do("Sable", fighting.act, "She steps out of its way.", move=moves.Pass(by="Sable"))


def _start_campaign(
    narrator: User,
    names: tuple[str, ...],
    *,
    name: str,
    pitch: str,
    members_only: bool = True,
    picture: bytes | None = None,
    call: str = "",
) -> tuple[Campaign, list[Character]]:
    """Starts a campaign, and copies the named characters into it from the lobby."""
    campaign = campaigns.start(player=narrator, name=name, members_only=members_only)
    campaigns.describe(
        player=narrator, campaign=campaign, name=name, pitch=pitch, picture=picture, call=call
    )
    copies = []
    for original in (Character.objects.in_lobby().get(name=each) for each in names):
        joining.join_by_link(player=original.owner, campaign=campaign, token=campaign.token)
        copies.append(party.copy_in(player=original.owner, campaign=campaign, original=original))
        party.approve(player=narrator, character=copies[-1])
    return campaign, copies


def _cast(narrator: User, campaign: Campaign, model: str, **changes: Any) -> Character:
    part = replace(cast.ready_made(Catalogue(campaign))[model], **changes)
    return cast.add(player=narrator, campaign=campaign, details=part)


def _handout(narrator: User, campaign: Campaign, title: str, text: str) -> Handout:
    handout = Handout(campaign=campaign)
    return handouts.write(player=narrator, handout=handout, title=title, text=text)
