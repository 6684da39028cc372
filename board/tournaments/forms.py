from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.utils import timezone

from accounts.models import User, player_called
from board.forms.fields import LineField, LinesField
from board.matchmaking.matchmakers import Matchmaker
from board.models import Season, Tournament
from board.time import now
from board.tournaments.services import MOST_ENTRANTS

FURTHEST_START = timedelta(days=365)
MORE = ("has_two_legs", "division_size", "lowest_rank", "highest_rank", "invited")


class PlayersField(LineField):
    is_published = False

    def clean(self, value: Any) -> list[User]:
        names = super().clean(value).replace(",", " ").split()
        if len(names) > MOST_ENTRANTS:
            raise forms.ValidationError(f"Name at most {MOST_ENTRANTS} players.")
        found = {name: player_called(name.removeprefix("@")) for name in names}
        if unknown := [name for name, player in found.items() if player is None]:
            raise forms.ValidationError(f"Nobody here is called {unknown[0]}.")
        return list(filter(None, found.values()))


class TournamentForm(forms.Form):
    name = LineField(max_length=60)
    description = LinesField(max_length=2000, required=False)
    prize = LineField(max_length=200, required=False, help_text="The site does not hand it over.")
    kind = forms.ChoiceField(
        choices=[("league", "League: everyone meets everyone"), ("knockout", "Knockout")],
        widget=forms.RadioSelect,
        initial="league",
    )
    starts_at = forms.DateTimeField(
        label="Entries close, and it starts",
        widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
    )
    turn_hours = forms.IntegerField(
        label="Hours for a turn", min_value=1, max_value=336, initial=24
    )
    days_a_fight = forms.IntegerField(
        label="Days for a fight",
        min_value=1,
        max_value=60,
        initial=7,
        help_text="It is then stopped, and whoever has more health left wins it.",
    )
    counts = forms.BooleanField(
        label="Its fights change sheets",
        required=False,
        help_text="Levels are won and lost, or wounds last.",
    )
    has_two_legs = forms.BooleanField(
        label="Two legs to a tie",
        required=False,
        help_text="In Jimothy, each then attacks first once.",
    )
    division_size = forms.IntegerField(
        label="Divisions of at most",
        min_value=2,
        max_value=MOST_ENTRANTS,
        required=False,
        help_text="Entrants of like strength, with a winner in each. Leave it empty for one field.",
    )
    lowest_rank = forms.IntegerField(min_value=0, max_value=10_000, required=False)
    highest_rank = forms.IntegerField(min_value=0, max_value=10_000, required=False)
    invited = PlayersField(
        label="Only these players", required=False, help_text="Leave it empty for anyone."
    )

    def __init__(
        self, data: Any, matchmaker: Matchmaker[Any], tournament: Tournament | None = None
    ) -> None:
        initial: dict[str, object] = {"starts_at": now() + timedelta(days=7)}
        if tournament:
            initial = vars(tournament) | {"invited": ", ".join(map(str, tournament.invited.all()))}
        super().__init__(data, initial=initial)
        zone = timezone.get_current_timezone_name()
        self.fields["starts_at"].help_text = f"In the time zone {zone}."
        for end in ("lowest", "highest"):
            self.fields[f"{end}_rank"].label = f"{end.title()} {matchmaker.rank_label} to enter"

    def clean_starts_at(self) -> datetime:
        starts_at: datetime = self.cleaned_data["starts_at"]
        if not now() < starts_at < now() + FURTHEST_START:
            raise forms.ValidationError("Pick a time from now to a year ahead.")
        return starts_at

    def clean(self) -> None:
        lowest, highest = (self.cleaned_data.get(f"{end}_rank") for end in ("lowest", "highest"))
        if lowest and highest is not None and highest < lowest:
            self.add_error("highest_rank", "It cannot be below the lowest.")

    @property
    def main(self) -> list[forms.BoundField]:
        return [each for each in self if each.name not in MORE]

    @property
    def more(self) -> list[forms.BoundField]:
        return [self[name] for name in MORE]

    @property
    def has_more(self) -> bool:
        return any(each.value() for each in self.more)


class SeasonForm(forms.ModelForm[Season]):
    name = LineField(max_length=60)

    class Meta:
        model = Season
        fields = ["name", "first_day", "last_day"]
        widgets = {day: forms.DateInput({"type": "date"}, "%Y-%m-%d") for day in fields[1:]}

    def clean(self) -> None:
        for name in ("first_day", "last_day"):
            if (day := self.cleaned_data.get(name)) and not 2000 < day.year < 3000:
                self.add_error(name, f"The year {day.year} is out of range.")
