"""Formats an audit as an RMB post. NationStates names contain no brackets to escape."""

from jimothy.rmb.reader.audit import Audit
from jimothy.rules.readings import Kind
from jimothy.rules.state import by_side


def bbcode(checked: Audit, address: str) -> str:
    state = checked.state
    sides = [
        " and ".join(f"[nation]{nation.name}[/nation]" for nation in side)
        for side in by_side(army.nation for army in state.armies)
    ]
    standing = ", ".join(f"{army.name} has {army.hp} HP" for army in state.armies)
    lines = [
        f"[b]Ruling:[/b] {' v. '.join(sides)}",
        *_findings(checked),
        f"[b]Standing:[/b] {standing}",
    ]
    if checked.levels_that_fit:
        lines.append(f"[b]The posts do not fit these levels.[/b] They fit {checked.what_fits}.")
    if checked.verdict:
        lines += [f"[b]{checked.verdict[0]}[/b]", *checked.verdict[1:]]
    elif not checked.is_held:
        lines.append(f"[b]It is the turn of {state.turn}.[/b]")
    return "\n".join([*lines, f"[i]Checked at {address}[/i]"])


def _findings(checked: Audit) -> list[str]:
    """Attacks are numbered for each nation, since the RMB does not show our post numbers."""
    lines, counts = [], dict.fromkeys(checked.line_up, 0)
    for step in checked.steps:
        if step.to_read:
            lines.append(
                f"The time of {step.state.turn} has run out, unless a later post is a move."
            )
        if step.post is None:
            lines += [f"{step.outcome.headline}."] if step.outcome else []
            continue
        nation, kind = step.post.nation, step.post.reading.kind
        name = checked.line_up[nation].name
        counts[nation] += kind == Kind.ATTACK
        if step.mistake and kind == Kind.ATTACK:
            lines.append(f"Attack {counts[nation]} of {name}: {step.mistake.why}")
        elif kind == Kind.UNCLEAR:
            lines.append(f"A post of {name} is unclear. {step.post.reading.doubt}")
    return lines or ["Every attack was in order. Defense Forces were not checked."]
