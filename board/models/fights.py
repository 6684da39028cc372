"""A fight, who sits in it, and its append-only log. A game extends Fight and Seat."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any, ClassVar

from django.conf import settings
from django.db import models
from django.db.models import Q

from board.models.pictures import Picture
from board.models.threads import Post, Thread
from board.records import FORMAT, Codec, Json
from board.time import now

PROPOSAL_LIFE = timedelta(days=14)  # the time that a fight has to start in


class Fight(models.Model):
    class Status(models.TextChoices):
        PROPOSED = "proposed", "Proposed"
        RUNNING = "running", "Under way"
        OVER = "over", "Over"
        CALLED_OFF = "called_off", "Called off"

    OPEN = (Status.PROPOSED, Status.RUNNING)

    thread = models.OneToOneField(Thread, models.CASCADE, primary_key=True)
    game = models.CharField(max_length=20)
    practice = models.BooleanField(default=False)
    # Fought on an RMB and copied here. Its game handles time-outs and confirms the result, and its
    # players need no accounts.
    is_mirrored = models.BooleanField(default=False)
    tournament = models.ForeignKey("board.Tournament", models.PROTECT, null=True, related_name="+")
    takeback = models.JSONField(null=True)  # the latest request; see time_and_take_backs.py
    rematch = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    opening = models.JSONField(null=True)  # the record with no moves, frozen at the start
    # The rest repeats the latest entry of the log, so that pages and lists need not read it.
    entry_count = models.PositiveIntegerField(default=0)
    last_move = models.PositiveIntegerField(default=0)  # the number of its entry
    last_mover = models.BigIntegerField(null=True)  # the id of the seat that last moved
    state = models.JSONField(null=True)
    format = models.PositiveSmallIntegerField(default=FORMAT)  # of the state
    status = models.CharField(max_length=12, choices=Status, default=Status.PROPOSED)
    summary = models.TextField(blank=True)
    deadline = models.DateTimeField(null=True, db_index=True)
    remind_at = models.DateTimeField(null=True, db_index=True)
    time_left = models.DurationField(null=True)  # in place of the deadline, while locked
    time_owed = models.DurationField(null=True)  # downtime that its deadline does not yet show
    referee_to_move = models.BooleanField(default=False)  # the scheduler must continue its moves
    ended_at = models.DateTimeField(null=True, db_index=True)

    codec: ClassVar[Codec[Any]]  # each game's model names the one for its states
    _last_read: tuple[Json | None, Any] = (None, None)

    class Meta:
        verbose_name = "fight"
        indexes = [
            models.Index(fields=["status", "game"]),
            models.Index(fields=["thread"], condition=Q(practice=True), name="practice_fights"),
            models.Index(fields=["time_owed"], condition=Q(time_owed__isnull=False), name="owed"),
            models.Index(
                fields=["game"], condition=Q(referee_to_move=True), name="referee_to_move"
            ),
        ]

    def __str__(self) -> str:
        return self.thread.title

    def get_absolute_url(self) -> str:
        return self.thread.get_absolute_url()

    @property
    def is_open(self) -> bool:
        return self.status in self.OPEN

    @property
    def is_overdue(self) -> bool:
        return self.deadline is not None and self.deadline < now()

    @property
    def takeback_is_open(self) -> bool:
        return bool(self.takeback and self.takeback["at_move"] == self.last_move)

    def read_state(self) -> Any:
        """The state as the game's rules take it."""
        if self._last_read[0] is not self.state:
            self._last_read = self.state, self.codec.load(self.state, self.format)
        return self._last_read[1]

    def state_after(self, entry: "Entry") -> Any:
        return self.codec.load(entry.state, entry.format)

    def set_state(self, state: object) -> None:
        self.state, self.format = self.codec.dump(state), self.codec.format
        self._last_read = self.state, state

    def awaits_consent_of(self, player_id: int) -> bool:
        return self.takeback_is_open and player_id not in (self.takeback or {})["agreed"]

    def moves(self) -> models.QuerySet["Entry"]:
        """The entries of the moves that have not been undone."""
        return self.entries.filter(move__isnull=False, post__undone=False).order_by("number")

    def last_turn_up_to(self, number: int) -> "Entry | None":
        """The last entry that a player made, at or before entry `number`."""
        turns = self.entries.filter(number__lte=number, player__isnull=False)
        return turns.order_by("number").last()

    def record(self) -> Json:
        """An entry for several moves that were posted together has them under "moves"."""
        logged = self.moves().values_list("move", flat=True)
        moves = [move for each in logged if each for move in each.get("moves", [each])]
        return {**(self.opening or {}), "moves": moves}


class Seat(models.Model):
    """One nation's or character's place in a fight."""

    class Result(models.TextChoices):
        WON = "won"
        LOST = "lost"
        DRAWN = "drawn"

    fight = models.ForeignKey(Fight, models.CASCADE, related_name="seats")
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="seats")
    name = models.CharField(max_length=60)  # as the log knows it, whatever it is called later
    sheet_url = models.CharField(max_length=100, blank=True)
    picture = models.ForeignKey(Picture, models.SET_NULL, null=True, related_name="+")
    portrait_code = models.PositiveIntegerField(default=0)  # see images/animal_portraits.py
    side = models.PositiveSmallIntegerField()
    accepted = models.BooleanField(default=False)
    offers_draw = models.BooleanField(default=False)
    task_code = models.CharField(max_length=60, blank=True)  # the code of the move that it owes
    result = models.CharField(max_length=5, choices=Result, blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def results(cls, names: Iterable[str], winners: Sequence[str]) -> dict[str, Result]:
        otherwise = cls.Result.LOST if winners else cls.Result.DRAWN
        return {name: cls.Result.WON if name in winners else otherwise for name in names}


class FightTask(models.Model):
    """Something that a fight asks of a player. `fights.tasks` maintains these rows."""

    fight = models.ForeignKey(Fight, models.CASCADE, related_name="fight_tasks")
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="fight_tasks")
    seat = models.ForeignKey(Seat, models.CASCADE, null=True, related_name="+")  # none: a narrator
    code = models.CharField(max_length=60)
    timed = models.BooleanField()  # it ends with the fight's deadline

    def __str__(self) -> str:
        return f"{self.player}: {self.code}"


class Entry(models.Model):
    """Something that happened in a fight. Pages show what is stored here, never a replay."""

    fight = models.ForeignKey(Fight, models.CASCADE, related_name="entries")
    number = models.PositiveIntegerField()
    post = models.OneToOneField(Post, models.PROTECT)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True)
    at = models.DateTimeField(default=now)
    move = models.JSONField(null=True)  # null for a non-move, such as an offer
    # The number of the move that this one was played after, or 0. After an undo the log is a tree.
    follows = models.PositiveIntegerField(default=0)
    outcome = models.JSONField()
    state = models.JSONField(null=True)  # none before the fight starts
    format = models.PositiveSmallIntegerField(default=FORMAT)

    class Meta:
        verbose_name_plural = "entries"
        constraints = [models.UniqueConstraint("fight", "number", name="one_entry_a_number")]

    def __str__(self) -> str:
        return f"{self.number}. {self.outcome['headline']}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("The log is append-only.")
        super().save(*args, **kwargs)


def seats_listed(seats: models.QuerySet[Any], *more: str) -> models.QuerySet[Any]:
    """The newest first, with only what _seats.jinja shows. `more` is the field that found them."""
    shown = "result", "fight__status", "fight__summary", "fight__thread__title"
    return seats.select_related("fight__thread").only(*shown, *more).order_by("-pk")
