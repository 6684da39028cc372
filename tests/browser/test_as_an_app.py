"""The service worker and push, at a phone's size."""

import json
from base64 import urlsafe_b64encode
from hashlib import sha256

import pytest
from playwright.sync_api import expect

from tests.browser import FULL_BROWSER
from tests.browser.tabs import PHONE, at_war
from tests.originals import demo
from tests.push_service import PushService
from tests.server import Server, eventually

IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) Version/18.0 Safari/604.1"
# Chromium would subscribe at its maker's service, so the stand-in takes that one step.
SUBSCRIBING = """
  const held = () => localStorage.held ? {
    endpoint: JSON.parse(localStorage.held).endpoint,
    toJSON: () => JSON.parse(localStorage.held),
    unsubscribe: async () => localStorage.removeItem("held"),
  } : null;
  PushManager.prototype.getSubscription = async () => held();
  PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
    const { endpoint, ...keys } = await subscribeAtStandIn([...applicationServerKey]);
    localStorage.held = JSON.stringify({ endpoint, keys });
    return held();
  };
  navigator.setAppBadge = async (count) => { window.badge = count; };
"""


@pytest.fixture(scope="module")
def chromium(launch):
    """The headless shell shows no notifications."""
    with launch(*FULL_BROWSER) as browser:
        yield browser


@pytest.fixture(scope="module")
def service():
    with PushService() as service:
        yield service


@pytest.fixture(scope="module")
def site(chromium, service, tmp_path_factory):
    settings = {"BROADSIDE_PUSH": "1", "BROADSIDE_PUSH_HOSTS": service.url}
    with Server(demo(tmp_path_factory.mktemp("site")), "--demo", **settings) as server:
        yield server
    assert "Traceback" not in server.output


@pytest.fixture
def new_phone(new_tab, service):
    def subscribe(key):
        return service.subscribe(urlsafe_b64encode(bytes(key)).decode().rstrip("=")).fields

    def open_phone(**options):
        tab = new_tab(**PHONE, permissions=["notifications"], **options)
        tab.page.context.expose_function("subscribeAtStandIn", subscribe)
        tab.page.context.add_init_script(SUBSCRIBING)
        return tab

    return open_phone


def worker_of(tab):
    tab.page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    return tab.page.context.service_workers[0]


def deliver(tab, site, message):
    tools, found = tab.page.context.new_cdp_session(tab.page), []
    tools.on(
        "ServiceWorker.workerRegistrationUpdated", lambda it: found.extend(it["registrations"])
    )
    tools.send("ServiceWorker.enable")
    eventually(lambda: tab.page.evaluate("1") and found)
    push = {"registrationId": found[0]["registrationId"], "data": json.dumps(message)}
    tools.send("ServiceWorker.deliverPushMessage", {"origin": site.url} | push)


def test_from_the_offer_to_a_tap_that_opens_the_composer(new_phone, service, site):
    ours, theirs = at_war(new_phone, "Pushland", "Pulland")
    expect(ours.page.locator("#push")).to_have_count(0)
    theirs.page.get_by_role("button", name="Turn on notifications").tap()
    expect(theirs.page.get_by_text("Notifications are on")).to_be_visible()
    *_, phone = service.subscribers.values()
    ours.page.reload()
    assert ours.page.evaluate("badge") == 1
    ours.play("Attack")
    assert ours.page.evaluate("badge") == 0

    message = eventually(lambda: phone.messages)[0]
    worker, shown = worker_of(theirs), "registration.getNotifications()"

    def bodies_after_delivery():
        """On a busy machine a delivery sometimes shows nothing, and is then repeated."""
        deliver(theirs, site, message)
        theirs.page.wait_for_timeout(500)
        return worker.evaluate(f"{shown}.then((all) => all.map((n) => n.body))")

    assert set(eventually(bodies_after_delivery)) == {"Attack: Pulland, in “Pushland v. Pulland”"}
    worker.evaluate(f"{shown}.then(([tapped]) => show(tapped.data))")
    theirs.page.wait_for_url("**/#composer")
    expect(theirs.page.locator("#moves .asked")).to_be_in_viewport()


def test_it_is_turned_on_renewed_and_turned_off_in_preferences(new_phone, service):
    tab = new_phone().sign_in("tusk").go("/accounts/preferences/")
    tab.press("Turn on notifications")
    tab.sees("This device", "#devices")
    tab.page.evaluate("localStorage.removeItem('held')")  # as when a browser drops its address
    with tab.page.expect_response(lambda reply: reply.request.method == "POST"):
        tab.go("/")
    expect(tab.go("/accounts/preferences/").page.locator("#devices li")).to_have_count(1)
    tab.press("Turn off")
    expect(tab.go("/accounts/preferences/").page.locator("#devices li")).to_have_count(0)
    expect(tab.page.get_by_role("button", name="Turn on notifications")).to_be_visible()


def test_an_iphone_is_told_its_extra_step_until_it_declines(new_phone):
    def new_iphone():
        tab = new_phone(user_agent=IPHONE)
        tab.page.context.add_init_script("delete window.PushManager")
        return tab

    ours, theirs = at_war(new_iphone, "Appleland", "Pearland")
    expect(theirs.page.get_by_text("Add to Home Screen")).to_be_visible()
    expect(theirs.page.get_by_role("button", name="Turn on notifications")).to_be_hidden()
    theirs.page.get_by_role("button", name="No thanks").tap()
    ours.page.reload()
    ours.play("Attack")
    theirs.page.reload()
    theirs.play("Attack")
    expect(theirs.page.locator("#push")).to_be_hidden()


def test_offline_it_shows_the_draft_and_no_fight_and_keeps_no_page(new_phone):
    tab = new_phone().sign_in("tusk").go("/")
    page = tab.page
    worker_of(tab)
    tab.follow("Tusk Reach v. Saltmarch")
    page.locator("#id_text").fill("We march at dawn.")
    page.context.set_offline(True)
    tab.sees("may be out of date", "#offline")
    page.reload()
    tab.sees("You are offline")
    expect(page.locator(".post")).to_have_count(0)
    expect(page.get_by_label("Your unsent draft")).to_have_value("We march at dawn.")
    page.context.set_offline(False)
    expect(page.locator("#id_text")).to_have_value("We march at dawn.")

    kept = page.evaluate("""async () => {
      const requests = await (await caches.open((await caches.keys())[0])).keys();
      return requests.map(({ url }) => new URL(url).pathname);
    }""")
    assert sorted(kept) == ["/offline/", "/static/offline.js", "/static/site.css"]
    tab.go("/accounts/logout/").press("Sign Out")
    page.context.set_offline(True)
    tab.go("/inbox/").sees("You are offline")
    expect(page.locator("#drafts")).to_be_hidden()


def test_the_worker_reports_a_subscription_that_the_browser_replaced(new_phone, service):
    tab = new_phone().sign_in("grenadia").go("/accounts/preferences/")
    tab.press("Turn on notifications")
    *_, old = service.subscribers.values()
    new = service.subscribe(old.site_key)
    replace = """({ endpoint, ...keys }) => new Promise((waitUntil) => dispatchEvent(Object.assign(
        new Event("pushsubscriptionchange"),
        { waitUntil, newSubscription: { toJSON: () => ({ endpoint, keys }) } },
    )))"""
    worker_of(tab).evaluate(replace, new.fields)
    [cookie] = [each for each in tab.page.context.cookies() if each["name"] == "device"]
    assert cookie["value"] == sha256(new.fields["endpoint"].encode()).hexdigest()
