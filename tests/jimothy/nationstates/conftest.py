import pytest


@pytest.fixture
def verify(api):
    def verify(surfer, name, code="good-code"):
        api.codes.add("good-code")
        return surfer.get(f"/jimothy/verify/?nation={name}").submit("Verify", code=code)

    return verify
