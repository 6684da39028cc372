"""The demo's talk: a scene told in personas, with a map, and an announcement."""

from cmath import rect, tau
from datetime import timedelta
from io import BytesIO
from random import Random

from accounts.models import User
from board import personas
from board.images import post_images, resize
from board.models import Forum, Post
from board.threads import posting, quotations
from board.time import backdated
from gank.models import Character
from jimothy.models import Nation, Region
from jimothy.regions import services as regions

PROCLAMATION = """[align=center][size=150][color=firebrick]To all in the Narrows[/color][/size]
[i]From the harbour office of Tusk Reach[/i][/align]
{chart}
The channel has moved again, and so have the tolls. Masters will kindly:
[list=1]
[*]keep the red buoy to port,
[*]pay at the [b]second[/b] tower, since the first has fallen in,
[*]not feed the seals.
[/list]
[table]
[tr][th]Vessel[/th][th]Toll[/th][/tr]
[tr][td]Rowing boat[/td][td]One herring[/td][/tr]
[tr][td]Anything from [nation=Grenadia][/td][td]Two herring, and an apology[/td][/tr]
[/table]"""
POEM = """Sable chalks an answer on the tower that fell:

    The tide comes in without a fee,
        the gulls go out for nothing;
    I'll pay your toll when they pay me,
        and not before a farthing.

[spoiler=What the harbour master does not see]She has already moved the buoy.[/spoiler]"""
WELCOME = """[size=150]Fair winds, stranger.[/size]
This region and all its nations are [b]invented demo data[/b]. Pick a quarrel."""


def fill(players: dict[str, User]) -> None:
    talk, tusk = Forum.objects.get(slug="talk"), players["tusk"]
    drawing = resize.shrink(BytesIO(_chart().encode()), post_images.LARGE)
    alt = "A chart of the Narrows, with a dotted course between the islands"
    chart = post_images.add(player=tusk, picture=drawing, alt=alt)
    with backdated(timedelta(hours=30)):
        first = posting.start_thread(
            player=tusk,
            forum=talk,
            title="The tolls of the Narrows",
            text=PROCLAMATION.format(chart=chart.tag),
            persona=personas.key_of(Nation.objects.get(name="Tusk Reach")),
        )
    poem = _say(first, 20, Character.objects.get(name="Sable"), POEM)
    answer = quotations.quote(poem).split("\n")[0] + "[/quote]\nBrine reads it twice, and pays."
    _say(first, 3, Character.objects.get(name="Brine"), answer)
    home = Region.objects.get(is_home=True)
    regions.write_welcome(moderator=players["governor"], region=home, text=WELCOME)
    posting.start_thread(
        player=players["officer"],
        forum=talk,
        title="The winter regatta",
        text="Every crew is welcome at the Narrows this week. Bring a story, and your own herring.",
        announce_for=30,
    )


def _say(first: Post, hours_ago: int, character: Character, text: str) -> Post:
    with backdated(timedelta(hours=hours_ago)):
        persona = personas.key_of(character)
        return posting.reply(
            player=character.owner, thread_id=first.thread_id, text=text, persona=persona
        )


def _chart() -> str:
    random, shapes = Random(4), []
    for x, y, radius in ((20, 15, 52), (150, 120, 46), (120, 10, 26), (225, 25, 38), (35, 125, 24)):
        turns = (rect(radius * random.uniform(0.75, 1.1), step * tau / 22) for step in range(22))
        coast = " ".join(f"{x + it.real:.0f},{y + 0.8 * it.imag:.0f}" for it in turns)
        shapes += [
            f'<polygon points="{coast}" stroke="#c6ddd3" stroke-width="9"/>',
            f'<polygon points="{coast}" fill="#ebdfbd" stroke="#5f5647" stroke-width=".7"/>',
        ]
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 240 135">'
        f'<path d="M0 0h240v135H0z" fill="#9cc3bb"/>{"".join(shapes)}'
        '<path d="M0 82q50 8 85-18t70-6 85 40" fill="none" stroke="#a8261c" stroke-dasharray="3"/>'
        '<circle cx="112" cy="44" r="2.5" fill="#a8261c"/>'
        '<path d="M82 96l3 11 11 3-11 3-3 11-3-11-11-3 11-3z" fill="#211c16"/></svg>'
    )
