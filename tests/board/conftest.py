import pytest

from board.models import Forum
from board.threads import posting


@pytest.fixture
def thread(tusk):
    talk = Forum.objects.get(slug="talk")
    return posting.start_thread(player=tusk.user, forum=talk, title="Hello", text="First.").thread
