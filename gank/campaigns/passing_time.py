"""A narrator lets a night or a week pass in the story."""

from board.fights.choice import Submission
from board.models import Post
from board.referee import Slip, counted
from gank.campaigns import narrator_actions
from gank.characters import between_fights
from gank.models import Character

SPANS = {1: "A night", 7: "A week"}  # keyed by the number of days


def pass_time(submission: Submission, *, days: int) -> Post:
    """Rest every character that can rest, and advance all training."""

    def let_pass(sheets: list[Character]) -> Slip:
        lines = [line for each in sheets for line in _rest_and_train(each, days)]
        return Slip(headline=f"{SPANS[days]} passes", lines=tuple(lines))

    return narrator_actions.carry_out(submission, None, let_pass, days)


def _rest_and_train(character: Character, days: int) -> list[str]:
    lines = []
    if not character.at_rest:
        if not (reason := between_fights.why_not_restored(character)):
            between_fights.restore(character)
        lines.append((reason or f"{character} is rested and whole").removesuffix("."))
    for course in character.feats.filter(days_left__gt=0):
        course.days_left = max(course.days_left - days, 0)
        course.save(update_fields=["days_left"])
        left = f"has {counted(course.days_left, 'day')} of training left"
        news = left if course.days_left else "finishes training, and earns a point"
        character.ledger.create(reason=f"{character} {news}")
        lines.append(f"{character} {news}")
    return lines
