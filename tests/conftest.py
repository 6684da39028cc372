"""A fixed cast. Each player is a Surfer, whose `.user` is the account."""

import gc
import os
from copy import copy
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from sys import modules
from urllib.parse import urlsplit

import psycopg
import pytest
from allauth.account.models import EmailAddress
from django.core.cache import caches
from django.db import connection, transaction
from hypothesis import HealthCheck, settings

from accounts import site_settings
from board import scheduler, site_cache, stored_tasks
from board.fights.interfaces import Task
from board.inbox.tasks import PlayerTasks
from board.threads import page_cache
from broadside.server.frame_stack import in_one_block
from jimothy.regions import services as regions
from tests import originals
from tests.factories import NationFactory, declare, make_character, open_encounter, player
from tests.moves import make_move
from tests.peers import MailServer, Webhook
from tests.surfer import Surfer

pytest_plugins = ["tests.statements"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """The garbage collector need not keep scanning all that has been loaded."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session):
    """The usual loop, in one block of the frame stack, which saves a tenth of the time."""
    plugins = session.config.pluginmanager
    done = [modules[__name__], plugins.get_plugin("terminalreporter")]
    usual = plugins.subset_hook_caller("pytest_runtestloop", done)
    return in_one_block(partial(usual, session=session))


def pytest_collection_modifyitems(items):
    """These need no database. They come first, so that one worker runs them while one migrates."""
    items.sort(key=lambda item: {"rules", "markup"}.isdisjoint(item.path.parts))


@pytest.fixture(scope="session")
def django_db_setup():
    """Each worker gets a copy of a migrated database, since migrating is slow."""
    database = connection.settings_dict
    if connection.vendor == "sqlite":
        originals.migrated(Path(database["NAME"]).parent)
        yield
        return
    url, database["NAME"] = os.environ["TEST_DATABASE_URL"], f"test_{os.getpid()}"
    with psycopg.connect(url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {database['NAME']}")
        originals.migrate_postgresql(urlsplit(url)._replace(path=database["NAME"]).geturl())
    yield
    with psycopg.connect(url, autocommit=True) as server:
        server.execute(f"DROP DATABASE {database['NAME']} WITH (FORCE)")


@pytest.fixture(autouse=True)
def _no_posts_from_other_tests():
    page_cache.clear()
    site_cache.clear()
    site_settings.forget()
    caches["template_fragments"].clear()
    caches["counts"].clear()


@pytest.fixture(autouse=True)
def _commits(monkeypatch):
    """A test is one transaction, so its outermost block stands in for a commit."""
    leave = transaction.Atomic.__exit__

    def leave_and_commit(block, *error):
        leave(block, *error)
        blocks = connection.atomic_blocks
        while blocks and blocks[-1]._from_testcase and connection.run_on_commit:
            connection.run_on_commit.pop(0)[1]()

    monkeypatch.setattr(transaction.Atomic, "__exit__", leave_and_commit)


@pytest.fixture
def wait(time_machine):
    """Time stands still except here. Ask for it before any fixture that starts a clock."""
    time_machine.move_to(datetime.now(UTC), tick=False)

    def let_pass(**span):
        time_machine.shift(timedelta(**span))
        scheduler.tick()

    return let_pass


@pytest.fixture
def governor(db):
    """Comes with a founded site, open to all."""
    governor = player("governor", is_staff=True, is_superuser=True)
    regions.found_home_region(governor=governor.user, name="Jimothy", open_to_all=True)
    return governor


@pytest.fixture
def officer(governor):
    return player("officer", is_staff=True)


@pytest.fixture
def tusk(governor):
    return player("tusk")


@pytest.fixture
def grenadia(governor):
    return player("grenadia")


@pytest.fixture
def outsider(governor):
    return player("outsider")


@pytest.fixture
def visitor(db):
    return Surfer()


@pytest.fixture
def tusk_reach(tusk):
    return NationFactory(name="Tusk Reach", owner=tusk.user)


@pytest.fixture
def grenadia_nation(grenadia):
    return NationFactory(name="Grenadia", owner=grenadia.user)


@pytest.fixture
def saltmarch(outsider):
    return NationFactory(name="Saltmarch", owner=outsider.user)


@pytest.fixture
def war(tusk_reach, grenadia_nation, grenadia):
    """Accepted, with Tusk Reach to attack. Both have 20 HP and deal 10."""
    war = declare(tusk_reach, grenadia_nation)
    make_move(grenadia, war, "Accept the war")
    return war


@pytest.fixture
def brine(tusk):
    return make_character(tusk, "Brine", mind=12, body=18, soul=0)


@pytest.fixture
def sable(grenadia):
    return make_character(grenadia, "Sable", mind=10, body=5, soul=15)


@pytest.fixture
def encounter(brine, sable, grenadia):
    """Lasting and under way, with Brine (tusk's) to act. Both have Integrity 7, and deal 2."""
    encounter = open_encounter(brine, sable, lasting=True)
    make_move(grenadia, encounter, "Accept the invitation")
    return encounter


@pytest.fixture
def killed_after_each_commit(monkeypatch):
    """What should follow a commit is left undone, until the scheduler takes it over."""
    monkeypatch.setattr(transaction, "on_commit", lambda *_, **__: None)


@pytest.fixture
def stored_tasks_are_checked(monkeypatch):
    """Each time that a page reads a player's stored tasks, they must equal recomputed ones."""
    load = stored_tasks.load

    def checked(player):
        if (stored := load(player)) is not None:
            uncached = copy(player)
            uncached.stored_tasks = None
            with transaction.atomic():
                due = PlayerTasks(uncached).outside_fights
                transaction.set_rollback(True)
            assert [Task(**it) for it in stored] == due
        return stored

    monkeypatch.setattr(stored_tasks, "load", checked)


@pytest.fixture
def smtp(settings, tusk, grenadia, outsider):
    """Set up, but not yet listening."""
    server = MailServer()
    settings.SENDS_MAIL, settings.EMAIL_BACKEND = True, "board.notifications.send_mail.Backend"
    settings.DELIVERY_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
    for each in (tusk, grenadia, outsider):
        EmailAddress.objects.create(user=each.user, email=f"{each.user}@example.com", verified=True)
    return server


@pytest.fixture
def mail(smtp):
    with smtp:
        yield smtp


@pytest.fixture
def webhook(settings):
    with Webhook() as webhook:
        settings.DISCORD_WEBHOOK = webhook.url
        yield webhook
