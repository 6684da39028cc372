"""A whole war, checked from its posts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from board.records import Json, check_roster
from board.referee import Refusal, listed
from jimothy.message_board import pastes
from jimothy.message_board.judging import Judged, judge
from jimothy.message_board.reader import read
from jimothy.nationstates.replies import Message
from jimothy.rules.house_rules import HouseRules
from jimothy.rules.readings import Kind, LineUp, Reading, Said
from jimothy.rules.record import Record, how_nations_stand
from jimothy.rules.state import WarState, turn_order

UNTIMED = datetime(2000, 1, 1, tzinfo=UTC)  # posts with no times all share one, and none is late


@dataclass(frozen=True)
class Audit:
    opening: Record
    line_up: LineUp
    steps: Sequence[Judged]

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
            "unclear": [post.number for post in self.posts(Kind.UNCLEAR)],
            "mistakes": [
                {"post": step.post.number, "kind": step.mistake.kind}
                | ({"expected": step.mistake.expected} if step.mistake.kind == "hp" else {})
                for step in self.steps
                if step.post and step.mistake
            ],
            "winners": state.winners,
            "held": [step.post.number for step in self.steps if step.post and step.is_held],
            "turn": state.turn,
            "nations": how_nations_stand(state),
        }


def of_a_paste(
    messages: Sequence[Message],
    line_up: LineUp,
    rules: HouseRules,
    settled: Mapping[int, Reading] | None = None,
    gave_up: str = "",
) -> Audit:
    """`settled` has what a person says that a post is, by its number. `gave_up` is an ID."""
    posts = [
        Said(number, it.nation, it.at or UNTIMED, it.text, _reading(it, line_up, settled, number))
        for number, it in enumerate(messages, start=1)
        if it.nation in line_up
    ]
    read_until = max((it.at or UNTIMED for it in messages), default=None)
    if gave_up and posts:
        posts.append(Said(len(messages) + 1, gave_up, posts[-1].at, "", Reading(Kind.SURRENDER)))
    return of_posts(posts, line_up, rules, read_until)


def of_posts(
    posts: Sequence[Said], line_up: LineUp, rules: HouseRules, read_until: datetime | None
) -> Audit:
    record = opening(posts, line_up, rules)
    names = {each: nation.name for each, nation in line_up.items()}
    return Audit(record, line_up, list(judge(record.opening, names, posts, read_until)))


def opening(posts: Sequence[Said], line_up: LineUp, rules: HouseRules) -> Record:
    """Nations take their turns in the order of their first attacks."""
    try:
        check_roster([it.name for it in line_up.values()], (it.side for it in line_up.values()))
    except ValueError as error:
        raise Refusal(f"{error}.") from error
    attackers = [post.nation for post in posts if post.reading.kind == Kind.ATTACK]
    nations = [line_up[each] for each in dict.fromkeys([*attackers, *line_up])]
    return Record(house_rules=rules, nations=turn_order(nations, nations[0].name), moves=())


def _reading(
    message: Message, line_up: LineUp, settled: Mapping[int, Reading] | None, number: int
) -> Reading:
    return (settled or {}).get(number) or read(message.text, message.nation, line_up)


def why_no_war(messages: Sequence[Message], checked: Audit) -> str | None:
    """What was expected, for a paste with no attack in it."""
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
    return f"No post by {fighters} was found, and so no attack.{found} {pastes.EXPECTED}"
