import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from hashlib import sha256
from typing import Any, cast

from django import forms
from django.utils import timezone

from board.forms.fields import LineField, LinesField, whole_number
from board.records import MOST_FIGHTERS
from board.referee import Refusal
from jimothy.nations.fields import NationStatesNameField
from jimothy.nationstates import names
from jimothy.rmb import line_ups
from jimothy.rmb.reader import answers, split_paste
from jimothy.rules.readings import Kind, LineUp, Reading
from jimothy.rules.stat_block import HIGHEST_LEVEL, fault, with_level
from jimothy.rules.state import Nation

MOST_DAMAGE = 9999
STAT_FIELDS = ("level", "modifier", "advanced")
FIRST_YEAR = 2002  # of NationStates
FITTING = re.compile(r"([a-z0-9_-]{1,40}):(\d{1,4}):(on)?")  # a nation, its level, advanced combat


class SideField(LineField):
    """Comma-separated names of nations, known here or not. Cleans to a dict of names by ID."""

    is_published = False

    def clean(self, value: Any) -> dict[str, str]:
        typed = [each for each in super().clean(value).split(",") if each.strip()]
        if not typed:
            raise forms.ValidationError("Name a nation.")
        side = map(NationStatesNameField().clean, typed[: MOST_FIGHTERS + 1])
        return {names.to_id(name): name.title() if name.islower() else name for name in side}


class LineUpForm(forms.Form):
    """The nations of a war. Cleaning it adds fields for each nation's stat block."""

    one_side = SideField(help_text="A nation’s name. For allies, put commas between them.")
    other_side = SideField(label="The other side")
    free_for_all = forms.BooleanField(label="Every nation fights for itself", required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.line_up: LineUp = {}
        self.unknown: set[str] = set()  # IDs

    @classmethod
    def showing(cls, line_up: LineUp) -> "LineUpForm":
        first, *_ = sides = list(dict.fromkeys(nation.side for nation in line_up.values()))
        data: dict[str, object] = {
            "one_side": ", ".join(it.name for it in line_up.values() if it.side == first),
            "other_side": ", ".join(it.name for it in line_up.values() if it.side != first),
            "free_for_all": len(sides) > 2,
        }
        for each, it in line_up.items():
            data |= {f"{name}-{each}": getattr(it, name) for name in STAT_FIELDS}
        form = cls(data)
        form.is_valid()
        return form

    def clean(self) -> None:
        one, other = (self.cleaned_data.get(side) for side in ("one_side", "other_side"))
        if not (one and other):
            return
        if twice := one.keys() & other.keys():
            raise forms.ValidationError(f"{one[twice.pop()]} is on both sides.")
        if len(typed := one | other) > MOST_FIGHTERS:
            raise forms.ValidationError(f"A war has at most {MOST_FIGHTERS} nations.")
        sides = dict.fromkeys(one, 1) | dict.fromkeys(other, 2)
        if self.cleaned_data.get("free_for_all"):
            sides = {each: side for side, each in enumerate(typed, start=1)}
        self.unknown = typed.keys() - line_ups.known(typed).keys()
        self.data = dict(self.data.items())
        self._set_line_up(sides, typed)

    def _set_line_up(
        self, sides: dict[str, int], typed: dict[str, str], at: datetime | None = None
    ) -> None:
        self.line_up = dict(line_ups.as_they_stand(sides, typed, at))
        self.line_up = {each: self._as_corrected(each) for each in typed}

    def _as_corrected(self, each: str) -> Nation:
        nation = self.line_up[each]
        fields = {
            "level": forms.IntegerField(min_value=0, max_value=HIGHEST_LEVEL),
            "modifier": forms.IntegerField(min_value=0, max_value=HIGHEST_LEVEL, required=False),
            "advanced": forms.BooleanField(label="Advanced combat", required=False),
        }
        is_new, values = f"level-{each}" not in self.data, {}
        for name, field in fields.items():
            field.label = field.label or name.capitalize()
            self.fields[key := f"{name}-{each}"] = field
            if is_new:
                self.data[key] = getattr(nation, name)  # type: ignore[index]
            try:
                values[name] = field.clean(self[key].data)
            except forms.ValidationError as error:
                self.add_error(key, error)
                return nation
        block = with_level(values["level"], None, values["modifier"] or 0)
        if why := fault(block, advanced=values["advanced"]):
            self.add_error(f"level-{each}", why)
            return nation
        return line_ups.with_block(nation, block, values["advanced"])

    @property
    def stat_blocks(self) -> Iterator[tuple[str, bool, list[forms.BoundField]]]:
        """Each nation's name, whether the site knows it, and its fields."""
        for each, nation in self.line_up.items():
            keys = (f"{name}-{each}" for name in STAT_FIELDS)
            yield nation.name, each not in self.unknown, [self[k] for k in keys if k in self.fields]


class AuditForm(LineUpForm):
    posts = LinesField(
        label="The posts",
        is_published=False,
        widget=forms.Textarea({"rows": 8}),
        help_text="As you copied them, with any chatter. Or start each with “Name:”.",
    )
    ended_on = forms.DateField(
        label="When it ended",
        required=False,
        widget=forms.DateInput({"type": "date"}),
        help_text="If that was before today. It decides the levels, and the season.",
    )
    levels_on = forms.CharField(required=False, widget=forms.HiddenInput)
    settled = forms.CharField(required=False, widget=forms.HiddenInput)
    gave_up = forms.CharField(required=False, widget=forms.HiddenInput)

    def clean_ended_on(self) -> date | None:
        day: date | None = self.cleaned_data["ended_on"]
        if day and not date(FIRST_YEAR, 1, 1) <= day <= timezone.localdate() + timedelta(1):
            raise forms.ValidationError(f"Give a day from {FIRST_YEAR} until today.")
        return day

    @property
    def ended_at(self) -> datetime | None:
        """The time to use for posts that have none. None means now."""
        day = self.cleaned_data.get("ended_on")
        return datetime.combine(day, time(12), UTC) if day and day < timezone.localdate() else None

    def _set_line_up(
        self, sides: dict[str, int], typed: dict[str, str], at: datetime | None = None
    ) -> None:
        text, data = self.cleaned_data.get("posts", ""), cast("dict[str, Any]", self.data)
        try:
            self.messages = split_paste.split(text, typed)
        except Refusal as refusal:
            raise forms.ValidationError({"posts": str(refusal)}) from refusal
        times = (each.at for each in self.messages if each.at and each.nation in typed)
        at = min(times, default=self.ended_at)
        if data.get("levels_on", str(at)) not in ("", str(at)):
            for each in typed:
                data.pop(f"level-{each}", None)  # reset to its level at that time
        data["levels_on"] = str(at)
        for each, level, advanced in FITTING.findall(data.get("fit", "")):
            data |= {f"level-{each}": level, f"advanced-{each}": advanced}
        super()._set_line_up(sides, typed, at)
        self._collect_readings(sha256(text.encode()).hexdigest()[:8])

    @property
    def as_it_stands(self) -> dict[str, object]:
        """The form's data, including the readings chosen so far, for binding another form."""
        return {name: self[name].data for name in self.fields}

    def _collect_readings(self, paste: str) -> None:
        """Readings refer to posts by number, so they are discarded when the paste changes."""
        data: Any = self.data
        based_on, *codes = self.cleaned_data.get("settled", "").split() or [paste]
        if based_on != paste:
            data["gave_up"], codes = "", []
        else:
            codes += data.get("settle", "").split()
        self.readings: dict[int, Reading] = {}
        for number, _, code in (each.partition(":") for each in codes):
            if reading := answers.from_code(code):
                self.readings[whole_number(number)] = reading
        for name, typed in data.items():
            number = whole_number(name.removeprefix("damage-"))
            if number and str(typed).strip().isdecimal() and based_on == paste:
                target = data.get(f"target-{number}")
                self.readings[number] = Reading(
                    Kind.ATTACK,
                    min(whole_number(typed.strip()), MOST_DAMAGE),
                    special=f"special-{number}" in data,
                    target=target if target in self.line_up else None,
                )
        codes = [f"{number}:{answers.code_of(it)}" for number, it in self.readings.items()]
        data["settled"] = " ".join([paste, *codes])
        gave_up = data.get("give_up", data.get("gave_up"))
        data["gave_up"] = self.cleaned_data["gave_up"] = gave_up if gave_up in self.line_up else ""


class SettlingForm(forms.Form):
    """For entering an attack that none of the suggested readings matches."""

    damage = forms.IntegerField(min_value=0, max_value=MOST_DAMAGE)
    target = NationStatesNameField(
        label="On which nation",
        required=False,
        is_published=False,
        help_text="A nation outside its war puts the post in another war, or proposes one.",
    )
    special = forms.BooleanField(label="It is the special attack", required=False)

    def reading(self, hp: int | None) -> Reading:
        data = self.cleaned_data
        target = names.to_id(data["target"]) or None
        return Reading(Kind.ATTACK, data["damage"], hp, data["special"], target)
