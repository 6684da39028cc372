import json

import pytest
from django.contrib.staticfiles import finders
from PIL import Image


def test_the_manifest_names_the_site_and_icons_of_the_sizes_it_says(visitor, settings):
    settings.SITE_NAME = "The “Gazette”"
    [link] = visitor.get("/accounts/login/").select("link[rel=manifest]")
    app = json.loads(visitor.get(link.get("href")).html)
    assert (app["name"], app["display"]) == (settings.SITE_NAME, "standalone")
    for icon in app["icons"]:
        with Image.open(finders.find(icon["src"].removeprefix("/static/").split("?")[0])) as image:
            assert f"{image.width}x{image.height}" == icon["sizes"]


@pytest.mark.parametrize("url", ["/manifest.webmanifest", "/service-worker.js", "/offline/"])
def test_what_a_browser_keeps_is_the_same_for_everyone(war, tusk, visitor, url):
    assert tusk.get(url).html == visitor.get(url).html
