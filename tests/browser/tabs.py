import time
from contextlib import contextmanager

from playwright.sync_api import expect

from broadside.demo import PASSWORD

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def is_a_form(request):
    is_sent_whole = request.is_navigation_request() or "prefer" in request.headers
    return request.method == "POST" and is_sent_whole


def place_of(locator):
    """Its box on the screen. A live update can replace it while it is being measured."""
    for _ in range(10):
        if box := locator.bounding_box():
            return box
    raise AssertionError(f"{locator} is not on show")


class Tab:
    """One person's browser, and the things that people do in it."""

    def __init__(self, page, *, has_scripts=True):
        self.page, self.has_scripts = page, has_scripts
        self.faults = []
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", self._note)

    def _note(self, message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            self.faults.append(message.text)

    def go(self, url):
        self.page.goto(url)
        return self

    def another(self):
        """A second tab of the same browser."""
        tab = Tab(self.page.context.new_page())
        tab.page.on("pageerror", lambda error: self.faults.append(str(error)))
        return tab

    def slow_down(self, latency=500):
        network = self.page.context.new_cdp_session(self.page)
        unlimited = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
        network.send("Network.enable")
        network.send("Network.setBypassServiceWorker", {"bypass": True})  # it would not be slowed
        network.send("Network.emulateNetworkConditions", unlimited | {"latency": latency})
        return self

    def tap_twice(self, name, gap=0.15):
        """The second tap comes while the first is still on its way. Returns how many were sent."""
        button, sent = self.page.get_by_role("button", name=name).last, []
        self.page.on("request", lambda each: sent.append(is_a_form(each)))
        button.tap(trial=True)  # scrolls to it, and tries again if a live update replaces it
        box = button.evaluate_all("([each]) => each.getBoundingClientRect().toJSON()")  # one step
        with self.sending() if self._sends_in_place(button) else self.page.expect_event("load"):
            for _ in range(2):  # the button's own `tap` would wait for the first one's page
                self.page.touchscreen.tap(box["x"] + 9, box["y"] + 9)
                time.sleep(gap)
        return sent.count(True)

    def _sends_in_place(self, button):
        """It is found and tested in one step, since a preview can replace it between two."""
        button.wait_for(state="attached")
        return self.has_scripts and button.and_(self.page.locator("#composer *")).count() > 0

    def open_options(self):
        self.page.locator("#thread-options summary").click()
        return self

    def follow(self, name):
        with self.page.expect_navigation():
            self.page.get_by_role("link", name=name).first.click()

    def press(self, name):
        button = self.page.get_by_role("button", name=name).last
        with self.sending() if self._sends_in_place(button) else self.page.expect_navigation():
            button.click()

    @contextmanager
    def sending(self):
        """Waits until the composer has sent its form, and has shown the answer."""
        with self.page.expect_response(lambda reply: is_a_form(reply.request)):
            yield
        expect(self.page.locator("#composer[aria-busy=true]")).to_have_count(0)

    def fill(self, label, value):
        self.page.get_by_label(label).locator("visible=true").first.fill(str(value))

    def sees(self, words, within="main"):
        expect(self.page.locator(within)).to_contain_text(words)

    def sign_up(self, name):
        self.go("/").follow("Sign up")
        self.fill("Username", name)
        for label in ("Password", "Password (again)"):
            self.page.get_by_label(label, exact=True).fill(PASSWORD)
        self.press("Sign Up")
        return self

    def sign_in(self, name):
        self.go("/accounts/login/")
        self.page.locator("[name=login]").fill(name)
        self.fill("Password", PASSWORD)
        self.press("Sign In")
        return self

    def pick(self, move, button=None):
        """Choose a move in the composer, opening its menu if need be."""
        choice = self.page.locator(".choice > label", has=self.page.get_by_text(move, exact=True))
        menu = self.page.locator("#moves details:not([open])", has=choice)
        expect(choice).to_be_attached()
        while menu.count():
            menu.first.locator("summary").first.click()
        choice.click()
        self.sees(button or move, "#play")

    def play(self, move, text=""):
        self.pick(move)
        self.page.locator("#id_text").fill(text)
        with self.sending():
            self.page.locator("#play").click()
        expect(self.page.locator(".notice.error")).to_have_count(0)


def found(tab, name, forces):
    tab.go("/").follow("Jimothy")
    tab.follow("Add your nation")
    tab.fill("Name", name)
    tab.fill("Defense Forces", forces)
    tab.press("Add the nation")


def at_war(new_tab, first, second, forces=("10,200", "9000")):
    ours, theirs = new_tab().sign_up(first.lower()), new_tab().sign_up(second.lower())
    found(theirs, second, forces[1])
    found(ours, first, forces[0])
    ours.follow("Declare war")
    ours.fill("Declare war on", second.upper())
    ours.press("Declare war")
    theirs.go("/").follow("Answer the declaration")
    theirs.play("Accept the war")
    return ours, theirs
