from typing import Any

from django import forms

from accounts.models import User, player_called
from board.forms.fields import LineField, LinesField, ProseField
from board.images.fields import PictureField
from board.images.limits import Box
from gank.models import Campaign, Character

COVER_SIDE = 900
MOST_POINTS = 200
LONGEST_TURN = 30 * 24


class StartForm(forms.Form):
    name = LineField(label="Name of the campaign", max_length=60)


class DescriptionForm(forms.Form):
    name = LineField(max_length=60)
    pitch = ProseField(required=False)
    picture = PictureField(box=Box(COVER_SIDE, COVER_SIDE))
    call = LineField(
        label="Call for players",
        max_length=300,
        required=False,
        help_text="Everyone can read this, in the list of campaigns that want players, "
        "and can ask to join. Leave it empty to stay off that list.",
    )


class RulesForm(forms.Form):
    score_points = forms.IntegerField(
        label="Starting points for scores", min_value=0, max_value=MOST_POINTS
    )
    extra_points = forms.IntegerField(
        label="Starting points for extras", min_value=0, max_value=MOST_POINTS
    )
    free_pairing = forms.BooleanField(
        required=False, help_text="Any score may clash with any other, not just like with like."
    )
    hides_numbers = forms.BooleanField(
        label="Hide the cast’s numbers from players",
        required=False,
        help_text="They see how hurt each is, and every outcome. You can reveal one on its sheet.",
    )
    turn_hours = forms.IntegerField(
        label="Hours for a turn in a fight",
        min_value=1,
        max_value=LONGEST_TURN,
        required=False,
        help_text="Empty for no limit.",
    )


class NotesForm(forms.Form):
    notes = LinesField(
        max_length=20_000, required=False, is_published=False, widget=forms.Textarea({"rows": 16})
    )


class InviteForm(forms.Form):
    invited = LineField(label="Invite a player by name", max_length=150, is_published=False)

    def clean_invited(self) -> User:
        name = self.cleaned_data["invited"].removeprefix("@")
        if (player := player_called(name)) and player.is_active:
            return player
        raise forms.ValidationError(f"No player is called {name}.")


class AskForm(forms.Form):
    message = LinesField(label="A word to the narrators (optional)", max_length=600, required=False)


class CopyForm(forms.Form):
    original: Any = forms.ModelChoiceField(None, label="Your character", empty_label=None)
    name = LineField(label="Another name for it here (optional)", max_length=40, required=False)

    def __init__(self, player: User, *args: Any) -> None:
        super().__init__(*args)
        own = player.characters.in_lobby().active()
        self.fields["original"].queryset = own  # type: ignore[attr-defined]


class SendBackForm(forms.Form):
    reason = LineField(label="What should change?", max_length=300)


class SceneForm(forms.Form):
    title = LineField(max_length=120)
    text = ProseField(label="Set the scene")
    present: Any = forms.ModelMultipleChoiceField(
        None,
        label="Who is in it",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Their players are asked to post. More can be added later.",
    )

    def __init__(self, campaign: Campaign, data: Any) -> None:
        in_play = campaign.characters.in_play().order_by("is_cast", "pk")
        rows: Any = in_play.values_list("pk", "name", "is_cast", "is_unseen", named=True)
        super().__init__(data, initial={"present": [it.pk for it in rows if not it.is_cast]})
        field: Any = self.fields["present"]
        field.queryset = in_play
        field.choices = [(it.pk, it.name + " (unseen until now)" * it.is_unseen) for it in rows]
        if not rows:
            field.widget = forms.MultipleHiddenInput()


class HandoutForm(forms.Form):
    title = LineField(max_length=120)
    text = ProseField()


class StandInForm(forms.Form):
    stand_in: Any = forms.ModelChoiceField(
        None, label="Who may take my turns", required=False, empty_label="Only a narrator"
    )

    def __init__(self, character: Character, data: Any) -> None:
        super().__init__(data, initial={"stand_in": character.stand_in_id})
        members = User.objects.filter(memberships__forum=character.campaign_id)
        field: Any = self.fields["stand_in"]
        field.queryset = members.exclude(pk=character.owner_id).order_by("username")
