"""A whole war, checked from its posts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import dropwhile

from board.records import Json, check_roster
from board.referee import Refusal, listed
from jimothy.nationstates import names
from jimothy.nationstates.responses import Message
from jimothy.rmb.reader import infer_levels, split_paste
from jimothy.rmb.reader.judging import Judge, Judged
from jimothy.rmb.reader.read_post import read
from jimothy.rmb.reader.split_paste import Pasted
from jimothy.rules.house_rules import HouseRules
from jimothy.rules.readings import Certainty, Kind, LineUp, Reading, Said
from jimothy.rules.record import Record, how_nations_stand
from jimothy.rules.state import WarState, turn_order

UNTIMED = datetime(2000, 1, 1, tzinfo=UTC)  # posts with no times all share one, and none is late
TALK = Reading(Kind.TALK)


@dataclass(frozen=True)
class Audit:
    opening: Record
    line_up: LineUp
    steps: Sequence[Judged]
    others: Counter[str]  # how many posts were left out, by the ID of each nation outside the war
    levels_that_fit: LineUp  # the nations whose posts do not fit the levels given

    @property
    def state(self) -> WarState:
        return self.steps[-1].state if self.steps else self.opening.opening

    def posts(self, *kinds: Kind) -> list[Said]:
        return [it.post for it in self.steps if it.post and it.post.reading.kind in kinds]

    @property
    def mistakes(self) -> list[Judged]:
        return [step for step in self.steps if step.mistake]

    @property
    def is_held(self) -> bool:
        return any(step.is_held for step in self.steps)

    @property
    def to_read(self) -> Sequence[Said]:
        """The posts that a person must read before a forfeit is given."""
        return next((step.to_read for step in self.steps if step.to_read), ())

    @property
    def left_out(self) -> str:
        return listed(f"{names.from_id(it)} ({n})" for it, n in self.others.items())

    @property
    def what_fits(self) -> str:
        return listed(map(infer_levels.in_words, self.levels_that_fit.values()))

    @property
    def verdict(self) -> tuple[str, ...]:
        """Empty while the war goes on."""
        return next((it.outcome.verdict for it in self.steps if it.outcome and it.state.over), ())

    def as_json(self) -> Json:
        state = self.state
        return {
            "attacks": [
                {
                    "post": post.number,
                    "by": self.line_up[post.nation].name,
                    "damage": post.reading.damage,
                    "hp": post.reading.hp,
                    "special": post.reading.special,
                }
                for post in self.posts(Kind.ATTACK)
            ],
            "surrenders": [post.number for post in self.posts(Kind.SURRENDER)],
            "peace": [post.number for post in self.posts(Kind.PEACE)],
            "unclear": [post.number for post in self.posts(Kind.UNCLEAR)],
            "mistakes": [
                {"post": step.post.number, "kind": mistake.kind}
                | ({} if mistake.expected is None else {"expected": mistake.expected})
                for step in self.steps
                if step.post and (mistake := step.mistake)
            ],
            "winners": state.winners,
            "held": [step.post.number for step in self.steps if step.post and step.is_held],
            "forfeit_waits_for": [post.number for post in self.to_read],
            "not_matched": dict(self.others),
            "levels_that_fit": {it.name: it.level for it in self.levels_that_fit.values()},
            "turn": state.turn,
            "nations": how_nations_stand(state),
        }


def of_a_paste(
    messages: Sequence[Pasted],
    line_up: LineUp,
    rules: HouseRules,
    settled: Mapping[int, Reading] | None = None,
    gave_up: str = "",
) -> Audit:
    """`settled` maps post numbers to readings that a person chose. `gave_up` is a nation's ID."""
    posts = [
        _said(number, it, line_up, (settled or {}).get(number))
        for number, it in enumerate(messages, start=1)
    ]
    read_until = max((it.at or UNTIMED for it in messages), default=None)
    if gave_up and posts:
        last = max(post.at for post in posts if post.nation in line_up or post is posts[0])
        posts.append(Said(len(posts) + 1, gave_up, last, "", Reading(Kind.SURRENDER), True))
    return of_posts(posts, line_up, rules, read_until)


def of_posts(
    posts: Sequence[Said], line_up: LineUp, rules: HouseRules, read_until: datetime | None
) -> Audit:
    at_war = [post for post in posts if post.nation in line_up]
    others = Counter(post.nation for post in posts if post.nation not in line_up)
    record = opening(at_war, line_up, rules)
    judge = Judge(record.opening, {each: nation.name for each, nation in line_up.items()})
    steps = list(judge.judge(at_war, read_until))
    return Audit(record, line_up, steps, others, infer_levels.that_fit(at_war, line_up))


def opening(posts: Sequence[Said], line_up: LineUp, rules: HouseRules) -> Record:
    """Nations take their turns in the order of their first attacks."""
    try:
        check_roster([it.name for it in line_up.values()], (it.side for it in line_up.values()))
    except ValueError as error:
        raise Refusal(f"{error}.") from error
    attacks = (post for post in posts if post.reading.kind == Kind.ATTACK)
    from_the_first = dropwhile(lambda it: it.reading.certainty == Certainty.POSSIBLE, attacks)
    attackers = [post.nation for post in from_the_first]
    nations = [line_up[each] for each in dict.fromkeys([*attackers, *line_up])]
    return Record(house_rules=rules, nations=turn_order(nations, nations[0].name), moves=())


def _said(number: int, message: Pasted, line_up: LineUp, settled: Reading | None) -> Said:
    reading = read(message.text, message.nation, line_up) if message.nation in line_up else TALK
    if message.doubt and reading.kind != Kind.TALK:
        reading = Reading(Kind.UNCLEAR, doubt=message.doubt)
    at = message.at or UNTIMED
    return Said(number, message.nation, at, message.text, settled or reading, bool(settled), True)


def why_no_war(messages: Sequence[Message], checked: Audit) -> str | None:
    """For a paste with no attack in it, explains the expected format."""
    if checked.posts(Kind.ATTACK, Kind.UNCLEAR):
        return None
    fighters = " or ".join(nation.name for nation in checked.line_up.values())
    if checked.posts(Kind.TALK):
        return (
            f"No post by {fighters} is an attack. An attack gives its damage and then the "
            "attacker’s HP, as in “My cannon deal 9 damage. Current HP: 20”."
        )
    posters = list(dict.fromkeys(each.nation.replace("_", " ") for each in messages))[:8]
    found = f" The posts here are by {listed(posters)}." if posters else ""
    return f"No post by {fighters} was found, and so no attack.{found} {split_paste.EXPECTED}"
