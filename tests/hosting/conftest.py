"""Real servers on real databases. `make faults` runs the long version."""

import pytest

from tests import postgres
from tests.hosting.sites import Site


@pytest.fixture(scope="session")
def cluster():
    assert postgres.PG_CTL, "PostgreSQL is not installed"
    with postgres.Cluster() as cluster:
        yield cluster


@pytest.fixture
def new_site(request, tmp_path_factory):
    def empty(database):
        cluster = request.getfixturevalue("cluster") if database == "postgresql" else None
        return Site(tmp_path_factory.mktemp(database), cluster)

    return empty


@pytest.fixture(params=["sqlite", "postgresql"])
def site(request, new_site):
    return new_site(request.param)
