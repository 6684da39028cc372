"""A narrator lets a night or a week pass in the story."""

from django.db.models import Q

from board.fights.choice import Submission
from board.models import Fight, Post
from board.referee import Slip, counted
from gank.campaigns import narrator_actions
from gank.characters import between_fights
from gank.models import Character, Feat, LedgerLine

SPANS = {1: "A night", 7: "A week"}  # keyed by the number of days


def pass_time(submission: Submission, *, days: int) -> Post:
    """Rest every character that can rest, and advance all training."""

    def let_pass(sheets: list[Character]) -> Slip:
        courses = list(Feat.objects.filter(character__in=sheets, days_left__gt=0))
        # Only these can be kept from resting, and it takes queries to find out.
        may_be_kept = Q(seats__fight__status__in=Fight.OPEN) | Q(alterations__isnull=False)
        ids = [each.pk for each in sheets]
        in_doubt = set(
            Character.objects.filter(may_be_kept, pk__in=ids).values_list("pk", flat=True)
        )
        news, ledger = list[str](), list[LedgerLine]()
        for each in sheets:
            if not each.at_rest:
                if not (reason := each.pk in in_doubt and between_fights.why_not_restored(each)):
                    ledger.append(between_fights.restore(each))
                news.append((reason or f"{each} is rested and whole").removesuffix("."))
            for course in (it for it in courses if it.character_id == each.pk):
                news.append(f"{each} {_train(course, days)}")
                ledger.append(LedgerLine(character=each, reason=news[-1]))
        Feat.objects.bulk_update(courses, ["days_left"])
        LedgerLine.objects.bulk_create(ledger)
        return Slip(headline=f"{SPANS[days]} passes", lines=tuple(news))

    return narrator_actions.carry_out(submission, None, let_pass, days)


def _train(course: Feat, days: int) -> str:
    course.days_left = max(course.days_left - days, 0)
    left = f"has {counted(course.days_left, 'day')} of training left"
    return left if course.days_left else "finishes training, and earns a point"
