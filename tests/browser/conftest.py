"""Chromium against a real server that holds the demo."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser import FULL_BROWSER, QUIET
from tests.browser.tabs import Tab
from tests.originals import demo
from tests.server import Server

FORGET_TAPS = """{
  const forget = () => { try { delete sessionStorage.lastTap } catch {} };
  forget();
  addEventListener("posted", forget);
}"""

expect.set_options(timeout=15_000)


@pytest.fixture(scope="package")
def launch():
    """Starts the first of these programs that is installed."""

    def first_of(*programs):
        path = next(filter(None, map(shutil.which, programs)), None)
        assert path, "Chromium is not on PATH"
        return playwright.chromium.launch(executable_path=path, args=QUIET)

    with sync_playwright() as playwright, pytest.MonkeyPatch.context() as patch:
        # Playwright keeps an event loop running, which Django takes for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        yield first_of


@pytest.fixture(scope="package")
def chromium(launch):
    """The headless shell needs a third of the processor time that the full browser does."""
    return launch("chromium-headless-shell", *FULL_BROWSER)


@pytest.fixture(scope="module")
def site(chromium, tmp_path_factory):
    folder = demo(tmp_path_factory.mktemp("site"))
    with Server(folder, "--demo", DJANGO_SETTINGS_MODULE="tests.browser.settings") as server:
        yield server
    assert "Traceback" not in server.output


@pytest.fixture
def new_tab(chromium, site, request):
    """Each call is another person's browser. If the test fails, each leaves a screenshot."""
    tabs = []

    def open_tab(server=site, *, guards_taps=False, **options):
        context = chromium.new_context(base_url=server.url, **options)
        if not guards_taps:  # a test taps again sooner than a person who has read the page
            context.add_init_script(FORGET_TAPS)
        tabs.append(Tab(context.new_page(), has_scripts=options.get("java_script_enabled", True)))
        return tabs[-1]

    failures = request.session.testsfailed
    yield open_tab
    for number, tab in enumerate(tabs):
        if request.session.testsfailed > failures:
            tab.page.screenshot(path=Path("test-results", f"{request.node.name}-{number}.png"))
        tab.page.context.close()
    assert [fault for tab in tabs for fault in tab.faults] == []
