"""A campaign's own attributes and items, from one form. A player can propose one."""

from typing import Any

from accounts.models import User
from board.fights.sheets import locked
from board.referee import NotAllowed, Refusal
from gank.campaigns import common, own_catalogue
from gank.campaigns.forms.powers import Power
from gank.characters import between_fights, swag
from gank.characters import services as characters
from gank.characters.feats import check_has_a_judge
from gank.models import Campaign, CatalogueEntry, Character, LedgerLine, Proposal
from gank.moderation import rulings

MOST_PROPOSALS = 3


def add(*, player: User, campaign: Campaign, power: Power) -> None:
    def write() -> bool:
        if power.state and power.state_modifier:
            own_catalogue.check_room(campaign, power.state)
            power.state.save()
            if power.state_modifier.amount:
                power.state.modifiers.add(power.state_modifier, bulk=False)
        if power.move:
            own_catalogue.check_room(campaign, power.move)
            power.move.save()
        power.entry.save()
        if power.effect:
            power.effect.move = power.move
            power.entry.effects.add(power.effect, bulk=False)
        return True

    own_catalogue.save(player=player, campaign=campaign, row=power.entry, write=write)


def propose(*, player: User, character: Character, **terms: Any) -> None:
    with characters.owned(player, character) as character:
        if character.campaign is None or character.is_cast:
            raise Refusal("That is for a player's character in a campaign.")
        check_has_a_judge(character)
        if character.proposals.count() >= MOST_PROPOSALS:
            raise Refusal(f"A character has at most {MOST_PROPOSALS} proposals waiting.")
        character.proposals.create(terms=terms)
        characters.notify_approvers(character, f"Something new is proposed for {character}")


def approve(*, player: User, proposal: Proposal, power: Power, pay_from: str) -> None:
    """Add it to the catalogue, and give it to the character, who pays for an attribute."""
    assert proposal.character.campaign
    with (
        common.narrated(player, proposal.character.campaign) as campaign,
        locked(proposal.character) as character,
    ):
        between_fights.check_not_the_narrators_own(player, character)
        characters.check_active(character)
        _close(proposal)
        add(player=player, campaign=campaign, power=power)
        entry = power.entry
        if entry.kind == CatalogueEntry.Kind.ITEM:
            swag.hand_over(character, entry, player)
        else:
            _sell(character, entry, pay_from)
        characters.notify_owner(character, f"A narrator has approved {entry} for {character}")


def _sell(character: Character, entry: CatalogueEntry, score: str) -> None:
    price, held = entry.price or 0, getattr(character, score)
    if price > held:
        raise Refusal(f"{character} has only {held} in {score.title()} to pay with.")
    rulings.check_may_change(character, {score: -price})
    line = LedgerLine(reason=f"Bought {entry}", numbers={score: -price}, ranks={entry.slug: 1})
    characters.write_to_ledger(character, line)


def drop(*, player: User, proposal: Proposal) -> None:
    """Its player withdraws it, or a narrator declines it."""
    with locked(proposal.character) as character:
        assert character.campaign
        is_own = character.owner_id == player.pk
        if not (is_own or character.campaign.is_narrated_by(player)):
            raise NotAllowed("That is for its player, or a narrator.")
        _close(proposal)
        if not is_own:
            characters.notify_owner(
                character, f"A narrator has declined a proposal for {character}"
            )


def _close(proposal: Proposal) -> None:
    if not Proposal.objects.filter(pk=proposal.pk).delete()[0]:
        raise Refusal("That proposal has already been answered, or withdrawn.")
