import pytest

from board.models import Forum
from board.services import posts


@pytest.fixture
def thread(tusk):
    talk = Forum.objects.get(slug="talk")
    return posts.start_thread(player=tusk.user, forum=talk, title="Hello", text="First.").thread
