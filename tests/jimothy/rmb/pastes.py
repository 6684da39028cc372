"""Posts as NationStates and its players write them out."""

from types import SimpleNamespace

from jimothy.nationstates import names
from jimothy.rmb.reader import audit, split_paste
from jimothy.rules.house_rules import HouseRules
from jimothy.rules.state import Nation

HOUR = 3600
WAR = """Tusk Reach: Sledges over the ice for 11 damage. Current HP: 20

Saltmarch: Good luck, both!

Grenadia: Grenades deal 6 damage. Current HP: 9

Tusk Reach: Harpoons, 12 damage. Current HP: 14"""


def as_xml(posts):
    def one(post):
        edited = f"<EDITED>{post.edited}</EDITED>" if hasattr(post, "edited") else ""
        text = post.text if post.status < 2 else "Message deleted by author"
        return (
            f'<POST id="{post.id}"><TIMESTAMP>{post.at}</TIMESTAMP><NATION>{post.nation}</NATION>'
            f"<STATUS>{post.status}</STATUS>{edited}<MESSAGE><![CDATA[{text}]]></MESSAGE></POST>"
        )

    return f'<REGION id="jimothy"><MESSAGES>{"".join(map(one, posts))}</MESSAGES></REGION>'


def timed(*posts):
    """The API's XML for posts given as (hour, nation, text) or (hour, nation, text, status)."""
    return as_xml(
        SimpleNamespace(
            id=100 + n,
            at=1_700_000_000 + int(hour * HOUR),
            nation=nation,
            text=text,
            status=sum(status),
        )
        for n, (hour, nation, text, *status) in enumerate(posts)
    )


def nation(name, side, level=1, modifier=0, advanced=False):
    max_hp = 15 + 5 * level - 5 * modifier // 2
    return Nation(
        name=name, side=side, level=level, max_hp=max_hp, modifier=modifier, advanced=advanced
    )


def check(text, *nations, rules=HouseRules(), **settled):  # noqa: B008
    nations = nations or (nation("Ash", 1), nation("Birch", 2))
    line_up = {names.to_id(each.name): each for each in nations}
    return audit.of_a_paste(split_paste.split(text, line_up), line_up, rules, **settled).as_json()
