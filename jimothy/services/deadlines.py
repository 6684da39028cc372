from board.time import now
from jimothy.models import War
from jimothy.models.wars import DECLARATION_LIFE
from jimothy.rules import legality, moves
from jimothy.services import declarations, fighting
from jimothy.services.standing import stand


def settle(war: War) -> None:
    """A turn has run out, a declaration was ignored, or it has lapsed."""
    if war.state:
        fighting.play(war, moves.Timeout(at=now()))
    elif war.seen_at is None:
        declarations.call_off(war, f"The declaration lapsed after {DECLARATION_LIFE.days} days")
    elif declarations.is_barred(war):
        declarations.call_off(war, "The declaration lapsed: a nation may no longer play")
    else:
        ignored = moves.Ignored(by=war.belligerents[1].name, at=now(), seen_at=war.seen_at)
        if legality.why_not(war.position(), ignored):
            war.answer_by = war.seen_at + war.rules_version.figures.turn_limit
            stand(war)  # the governor has lengthened the turn since
        else:
            fighting.play(war, ignored)
