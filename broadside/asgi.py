"""Pages run as ordinary WSGI on a few threads. Streams run beside them, with no thread each."""

import sys

from broadside.wsgi import application as django

# isort: split
from accounts.sessions import PLAYER_ID  # these need the models loaded
from board.live.stream import Streams
from broadside.server.pages import Pages
from broadside.server.request_bodies import buffered

application = Streams(buffered(Pages(django, PLAYER_ID)))

# A page gives way at each query. By default, a busy thread would then keep it waiting for 5 ms.
sys.setswitchinterval(0.001)
