import httpx

from tests.surfer import Page

PASSWORD = "a long walk off a short pier"


class Player:
    """A Surfer for a real server, with cookies of its own."""

    def __init__(self, server, session="", **options):
        self.client = httpx.Client(
            base_url=server.url, follow_redirects=True, trust_env=False, timeout=60, **options
        )
        if session:
            self.client.cookies["sessionid"] = session

    def get(self, url):
        return self._page(self.client.get(url))

    def post(self, url, data):
        files = {name: value for name, value in data.items() if isinstance(value, tuple)}
        fields = {name: value for name, value in data.items() if name not in files}
        return self._page(self.client.post(url, data=fields, files=files))

    def play(self, url, move, text="", /, **fields):
        page = self.get(url).play(move, text, **fields)
        assert page.status == 200, page.error
        return page

    def sign_in(self, name):
        form = self.get("/accounts/login/")
        return form.submit("Sign In", login=name, password=f"{PASSWORD} {name}")

    def _page(self, response):
        return Page(self, response, response.url.raw_path.decode())
