from typing import Any

from django import forms

from board.forms.fields import LineField, LinesField
from board.images.fields import PictureField
from gank.catalogue import entries
from gank.characters import between_fights
from gank.characters.forms.fields import CharacterField, ScoresField
from gank.models import Character
from gank.models.catalogue import Ability
from gank.rules import building

LARGEST_ALTERATION = 10


class DescriptionForm(forms.Form):
    pronouns = LineField(max_length=30, required=False, help_text="Optional, such as she/her.")
    colours = LineField(
        max_length=60,
        required=False,
        help_text="Such as “grey and white”. With no portrait, one is drawn in the first two.",
    )
    appearance = LinesField(max_length=1000, required=False)
    biography = LinesField(max_length=5000, required=False)


class InfoForm(DescriptionForm):
    field_order = ["name", "portrait"]

    name = LineField(max_length=40)
    portrait = PictureField()
    age = LineField(max_length=30, required=False)
    height = LineField(max_length=30, required=False)
    weight = LineField(max_length=30, required=False)
    sex = LineField(max_length=30, required=False)
    orientation = LineField(max_length=30, required=False)
    notes = LinesField(label="Notes on attributes", max_length=600, required=False)
    standing_answer = forms.ChoiceField(
        label="When a Reaction would change a clash",
        choices=Character.Answer.choices,
        widget=forms.RadioSelect,
        help_text="A Reaction costs your next Move Action. If you are asked, the fight waits.",
    )


class SpendForm(forms.Form):
    purchase = forms.ChoiceField(label="Buy", widget=forms.RadioSelect)
    score = forms.ChoiceField(
        label="Pay from", help_text="The score falls by the price. Ranking Score does not."
    )

    def __init__(self, character: Character, *args: Any) -> None:
        super().__init__(*args)
        catalogue = entries.for_showing(character.campaign)
        fields: Any = self.fields
        purchases = [
            (between_fights.INTEGRITY, f"1 Natural Integrity ({building.INTEGRITY_PRICE} points)"),
            (between_fights.SKILL_POINT, f"1 Skill Point ({building.SKILL_POINT_PRICE} points)"),
        ]
        for entry in catalogue.for_sale(at_creation=False):
            ranks = character.ranks.get(entry.slug, 0)
            if ranks < entry.most_ranks:
                held = f", {ranks} of {entry.most_ranks} held" if ranks else ""
                gives = f" Gives {gives}." if (gives := catalogue.gives(entry)) else ""
                label = f"{entry} ({catalogue.price_of(entry)}{held}). {entry.description}{gives}"
                purchases.append((entry.slug, label))
        fields["purchase"].choices = purchases
        self.names = {
            between_fights.INTEGRITY: "1 Natural Integrity",
            between_fights.SKILL_POINT: "1 Skill Point",
        }
        self.names |= {slug: entry.name for slug, entry in catalogue.entries.items()}
        fields["score"].choices = [
            (score, f"{label}, now {getattr(character, score)}") for score, label in Ability.choices
        ]


class TrainingForm(forms.Form):
    score = forms.ChoiceField(label="Train in", choices=Ability.choices, widget=forms.RadioSelect)


class FeatForm(forms.Form):
    circumstance = LineField(
        label="The feat", max_length=300, help_text="What was done, and where it can be read."
    )
    scores = ScoresField()


class AlterationForm(forms.Form):
    text = LineField(label="What has changed for good", max_length=300)
    ability = forms.ChoiceField(
        label="Permanent modifier to",
        choices=[("", "No modifier"), *Ability.choices],
        required=False,
    )
    amount = forms.IntegerField(
        min_value=-LARGEST_ALTERATION,
        max_value=LARGEST_ALTERATION,
        required=False,
        help_text="One above zero waits for approval.",
    )
    is_death = forms.BooleanField(
        label="The character dies",
        required=False,
        help_text="The sheet and its history stay, but the character plays no more.",
    )

    def clean_amount(self) -> int:
        amount: int = self.cleaned_data["amount"] or 0
        if bool(amount) != bool(self.cleaned_data.get("ability")):
            raise forms.ValidationError("A modifier needs both a score and an amount.")
        return amount


class SwagForm(forms.Form):
    name = LineField(
        label="What is it?",
        max_length=60,
        help_text="Words only. Items with numbers come from a narrator or a moderator.",
    )


class GiftForm(forms.Form):
    to = CharacterField(label="Give it to", help_text="A character's name.")

    def __init__(self, data: Any, giver: Character) -> None:
        super().__init__(data)
        if giver.campaign:
            known = giver.campaign.characters.in_play().filter(is_unseen=False)
            self.fields["to"].among = known.order_by("is_cast")  # type: ignore[attr-defined]
