"""Exports a stat block as JSON or BBCode, and an attack as an RMB post."""

from django.conf import settings
from django.urls import reverse

from board import markup
from board.models import Post
from board.records import Json
from board.referee import figure
from jimothy.models import Nation
from jimothy.rules.record import STATE


def address(route: str, nation: Nation) -> str:
    return f"{settings.SITE_URL}{reverse(f'jimothy:{route}', args=[nation.slug])}"


def facts(nation: Nation) -> Json:
    return {
        "name": nation.name,
        "id": nation.slug,
        "full_name": nation.full_name,
        "region": nation.region.name,
        "level": nation.level,
        "max_hp": nation.max_hp,
        "damage_modifier": nation.modifier,
        "battle_association": nation.in_association,
        "advanced_combat": nation.advanced,
        "wins": nation.wins,
        "losses": nation.losses,
        "verified": nation.verified,
        "url": address("nation", nation),
        "card": address("card", nation),
    }


def dispatch(nation: Nation) -> str:
    """BBCode with the live image, and the same figures as text for readers who cannot see it."""
    lines = {
        "Level": nation.level,
        "Maximum HP": nation.max_hp,
        "Damage modifier": f"+{nation.modifier}",
        "Battle Association": "yes" if nation.in_association else "no",
        "Advanced combat": "yes" if nation.advanced else "no",
        "Record": f"{nation.wins} won, {nation.losses} lost",
    }
    page = address("nation", nation)
    return "\n".join(
        [
            f"[img]{address('card', nation)}[/img]",
            f"[b]{markup.without_brackets(nation.full_name or nation.name)}[/b]",
            *(f"[b]{label}:[/b] {value}" for label, value in lines.items()),
            f"[i]The picture stays current. The text is from [url={page}]here[/url].[/i]\n",
        ]
    )


def for_rmb(post: Post) -> str:
    """An attack as BBCode, using only the tags that an RMB allows."""
    move, state = post.entry.move or {}, STATE.load(post.entry.state, post.entry.format)
    attacker = state.army(move["by"])
    target, damage = post.entry.outcome["target"], post.entry.outcome["damage"]
    attack = "special attack" if move["special"] else "attack"
    return "\n".join(
        [
            *([markup.for_rmb(post.text)] if post.text and not post.hidden else []),
            f"[b]{damage} damage[/b] to [nation]{target}[/nation] by {attack}. "
            f"[b]Current HP: {figure(attacker.hp)}[/b]",
            f"{settings.SITE_URL}{post.get_absolute_url()}",
        ]
    )
