import threading

import pytest

from jimothy.models import Nation
from tests.jimothy.nationstates.stub import Stub


@pytest.fixture
def members(tusk_reach, grenadia_nation):
    """Both nations are in the Battle Association."""
    Nation.objects.filter(pk__in=[tusk_reach.pk, grenadia_nation.pk]).update(
        joined_association=True
    )


@pytest.fixture
def api(settings, db):
    with Stub() as stub:
        threading.Thread(target=stub.serve_forever, args=[0.01], daemon=True).start()
        settings.NATIONSTATES_URL = f"{stub.url}/api"
        settings.NATIONSTATES_CONTACT = "operator@example.test"
        yield stub
        stub.released.set()
        stub.shutdown()
