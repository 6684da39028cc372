"""Drives the site as a browser with no JavaScript would: by its links, labels and buttons."""

from urllib.parse import urldefrag, urlencode, urljoin
from uuid import uuid4

import lxml.html
from django.conf import settings
from django.test import Client


def squeeze(text):
    return " ".join(text.split())


class Page:
    def __init__(self, surfer, response, url):
        self.surfer, self.response, self.url = surfer, response, url
        self.status = response.status_code
        is_streamed = getattr(response, "streaming", False)
        self.html = (response.getvalue() if is_streamed else response.content).decode()
        self.root = lxml.html.fromstring(self.html or "<p></p>")

    def __contains__(self, words):
        return words in self.text

    def __repr__(self):
        return f"<{self.status} {self.url}: {self.text}>"

    @property
    def text(self):
        return squeeze(self.root.text_content())

    def select(self, selector):
        return self.root.cssselect(selector)

    def texts(self, selector):
        return [squeeze(element.text_content()) for element in self.select(selector)]

    @property
    def error(self):
        return " ".join(self.texts(".notice.error, .errorlist, .errornote, .messagelist .error"))

    def follow(self, words):
        link = self._find("a", words)
        return self.surfer.get(urljoin(self.url, link.get("href")))

    def submit(self, button, /, **fields):
        """Press a button. Fields keep what the page put in them unless they are given."""
        pressed = self._find("button, input[type=submit]", button)
        form = next(pressed.iterancestors("form"))
        data = {}
        for name, value in form.form_values():
            data.setdefault(name, []).append(value)
        for name, value in fields.items():
            assert form.xpath(".//*[@name=$name]", name=name), f"No field {name} in {self}"
            data[name] = "on" if value is True else [] if value is False else value
        if pressed.get("name"):
            data[pressed.get("name")] = pressed.get("value", "")
        url = urldefrag(urljoin(self.url, pressed.get("formaction") or form.get("action", ""))).url
        if form.method == "GET":
            return self.surfer.get(f"{url.partition('?')[0]}?{urlencode(data, doseq=True)}")
        return self.surfer.post(url, data)

    def confirm(self, button, /, **fields):
        """Press a button that asks first, and say yes. A refusal comes back as it is."""
        page = self.submit(button, **fields)
        return page if page.error else page.submit("Confirm")

    def with_new_token(self):
        """As the same page in a second tab."""
        for token in self.select("[name=once]"):
            token.set("value", str(uuid4()))
        return self

    @property
    def typed(self):
        """What the text box holds. A browser drops the line end that Django puts first."""
        return self.select("textarea")[0].value.removeprefix("\n")

    @property
    def moves(self):
        """The labels of the moves that the composer lets the player pick."""
        return self.texts("input[name=choice]:not([disabled]) + span > b")

    @property
    def preview(self):
        return " ".join(self.texts("#outcome summary, #outcome p, #outcome li"))

    @property
    def slips(self):
        return [squeeze(" ".join(slip.itertext())) for slip in self.select(".post .slip")]

    def play(self, move, text="", /, **fields):
        return self._compose("Post the move", move, text, fields)

    def preview_of(self, move, /, **fields):
        return self._compose("Preview", move, "", fields).preview

    def _compose(self, button, move, text, fields):
        key = (
            self._find("input[name=choice] + span > b", move).getparent().getprevious().get("value")
        )
        fields = {f"{key}-{name}": value for name, value in fields.items()}
        return self.submit(button, choice=key, text=text, **fields)

    def _find(self, selector, words):
        labels = [
            (squeeze(e.text_content()) or e.get("value", ""), e) for e in self.select(selector)
        ]
        found = [e for label, e in labels if label == words]
        found = found or [e for label, e in labels if words in label]
        assert found, f"No “{words}” among {[label for label, _ in labels]} at {self.url}"
        return found[0]


class Surfer:
    def __init__(self, user=None):
        self.user = user
        self.client = Client(enforce_csrf_checks=True)
        if user:
            self.client.force_login(user)

    def get(self, where, data=None, **headers):
        url = where if isinstance(where, str) else where.get_absolute_url()
        return self._page(self.client.get(url, data, follow=True, headers=headers), url)

    def post(self, url, data=None, **headers):
        """Also for requests that no page offers, to see the server refuse them."""
        if "csrftoken" not in self.client.cookies:
            self.client.cookies["csrftoken"] = "t" * 32
        tokens = {"csrfmiddlewaretoken": self.client.cookies["csrftoken"].value, "once": uuid4()}
        data = tokens | (data or {})
        return self._page(self.client.post(url, data, follow=True, headers=headers), url)

    def play(self, fight, move, text="", /, **fields):
        """Open the fight, make a move that must go through, and return the page after it."""
        page = self.get(fight).play(move, text, **fields)
        assert page.status == 200, page.error
        return page

    def _page(self, response, url):
        for target, _ in response.redirect_chain:
            url = urljoin(url, target)
        return Page(self, response, url.removeprefix(settings.SITE_URL))
