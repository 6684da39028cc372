from datetime import timedelta

import pytest

from board.models import Fight, Tournament
from board.time import now
from tests.factories import NationFactory, make_character, player


class Field:
    """A tournament that is opened and entered through its pages. Ash is the strongest."""

    def __init__(self, organiser, wait, game, size, **terms):
        self.organiser, self.wait, self.game = organiser, wait, game
        self.players = {
            name: player(name.lower()) for name in ("Ash", "Birch", "Cedar", "Damson", "Elm")[:size]
        }
        self.sheets = {name: self._sheet(name, place) for place, name in enumerate(self.players)}
        start = f"{now() + timedelta(days=1):%Y-%m-%dT%H:%M}"
        form = (
            organiser.get(f"/{game}/")
            .follow("Tournaments and seasons")
            .follow(f"Open one in {game.title()}")
        )
        page = form.submit("Open it for entries", **{"name": "The Cup", "starts_at": start} | terms)
        assert not page.error
        self.url, self.row = page.url, Tournament.objects.latest("pk")

    def _sheet(self, name, place):
        if self.game == "gank":
            return make_character(self.players[name], name, mind=12, body=18 - place, soul=place)
        return NationFactory(
            name=name, owner=self.players[name].user, defense_forces=9000 - 1000 * place
        )

    def start(self):
        for each in self.players.values():
            assert "is entered" in each.get(f"/{self.game}/").follow("The Cup").submit("Enter")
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
        page = self.players[name].get(self.url).follow("Go to your fight")
        assert not page.play("Yield" if self.game == "gank" else "Surrender").error
        self.wait(seconds=1)

    def withdraws(self, name):
        self.players[name].get(self.url).confirm("Withdraw")
        self.wait(seconds=1)


@pytest.fixture
def field(wait, officer):
    return lambda game="jimothy", size=4, **terms: Field(officer, wait, game, size, **terms)
