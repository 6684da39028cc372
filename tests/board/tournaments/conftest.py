from datetime import timedelta

import pytest

from board.models import Fight, Tournament
from board.time import now
from board.tournaments import services
from tests.factories import NationFactory, make_character, player
from tests.gank.steps import press
from tests.moves import make_move


class Contest:
    """A tournament that is open for entries, and players with a sheet each. Ash is strongest."""

    def __init__(self, organiser, wait, game, size, **terms):
        self.organiser, self.wait, self.game = organiser, wait, game
        self.players = {
            name: player(name.lower()) for name in ("Ash", "Birch", "Cedar", "Damson", "Elm")[:size]
        }
        self.sheets = {name: self._sheet(name, place) for place, name in enumerate(self.players)}
        start = f"{now() + timedelta(days=1):%Y-%m-%dT%H:%M}"
        form = organiser.get(f"/forums/{game}/new-tournament/")
        press(form, "Open it for entries", **{"name": "The Cup", "starts_at": start} | terms)
        self.row = Tournament.objects.latest("pk")
        self.url = self.row.get_absolute_url()

    def _sheet(self, name, place):
        if self.game == "gank":
            return make_character(self.players[name], name, mind=12, body=18 - place, soul=place)
        return NationFactory(
            name=name, owner=self.players[name].user, defense_forces=9000 - 1000 * place
        )

    def enter_all(self):
        for name, each in self.players.items():
            services.enter(player=each.user, tournament=self.row, sheet=self.sheets[name])

    def start(self):
        self.enter_all()
        self.wait(days=1, minutes=1)
        return self

    @property
    def page(self):
        return self.organiser.get(self.url)

    @property
    def fights(self):
        running = Fight.objects.filter(tournament=self.row, status="running").order_by("pk")
        return {str(each): each for each in running}

    @property
    def table(self):
        return [
            " ".join(row.text_content().split()[1:]) for row in self.page.select(".league tr")[1:]
        ]

    @property
    def winners(self):
        return self.page.texts("#standing .verdict")

    def gives_up(self, name):
        [fight] = (it for title, it in self.fights.items() if name in title)
        make_move(self.players[name], fight, "Yield" if self.game == "gank" else "Surrender")
        self.wait(seconds=1)

    def withdraws(self, name):
        services.withdraw(player=self.players[name].user, tournament=self.row)
        self.wait(seconds=1)


@pytest.fixture
def contest(wait, officer):
    return lambda game="jimothy", size=4, **terms: Contest(officer, wait, game, size, **terms)
