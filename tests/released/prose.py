"""Quotations, hidden posts and pictures of every kind, for `record.py` to store."""

import hashlib
import re
from io import BytesIO

from PIL import Image

from tests.released.players import PASSWORD, Player


def sign_up(server, name):
    player, passwords = Player(server), dict.fromkeys(["password1", "password2"], PASSWORD)
    player.get("/accounts/signup/").submit("Sign Up", username=name, **passwords)
    return player


def last_post(page):
    assert not page.error, page.error
    return page.select(".post .more")[-1].get("href")


def start(player, title, text):
    page = player.get("/forums/talk/new/").submit("Start the thread", title=title, text=text)
    return page.url.partition("#")[0], last_post(page)


def say(player, thread, text, **fields):
    page = player.get(thread)
    return last_post(page.submit(page.texts("#say")[0], text=text, **fields))


def quote(player, thread, post, words):
    return say(player, thread, player.get(post).follow("Quote").typed + words)


def upload(player, colour):
    file = BytesIO()
    Image.new("RGB", (60, 40), colour).save(file, "PNG")
    page = player.get("/pictures/")
    page = page.submit("Add the picture", picture=("a.png", file.getvalue()), alt=colour)
    return page.texts(".gallery textarea")[0]


def quotations(ann, bo, cy, hide):
    thread, dues = start(ann, "Dues", "At the end of the day the dues are late.")
    fair = say(ann, thread, "The fair is on Friday, by the old mill.")
    address = say(cy, thread, "Ann lives at 12 Acacia Avenue, you know.")
    insult = say(ann, thread, "You smell of old kelp, and worse.")
    other, plot = start(ann, "A plot", "We rob the harbour office at midnight.")
    posts = {
        "fair": fair,
        "insult": insult,
        "of_fair": quote(bo, thread, fair, "I will come."),
        "of_dues": quote(bo, thread, dues, "So they are."),
        "of_address": quote(bo, thread, address, "Hush."),
        "of_insult": quote(bo, thread, insult, "Rude."),
        "of_plot": quote(bo, thread, plot, "We do not."),
        "pasted": say(bo, thread, "[quote=grenadia;3]Hail, all.[/quote]From the board."),
    }
    posts["nested"] = quote(ann, thread, posts["of_fair"], "Good.")
    for post in (address, insult, say(cy, thread, "At the end of the day you stink.")):
        hide(f"board{post.replace('posts', 'post')}".rstrip("/"), "Hide")
    hide(f"board{other.replace('threads', 'thread')}".rstrip("/"), "Hide or restore the thread")
    cy.get("/accounts/delete/").submit("Delete it", name="cy", password=PASSWORD, erase_talk=True)
    return thread, posts


def pictures(ann, bo, thread):
    tags = {name: upload(ann, name) for name in ("red", "green", "blue", "gold", "pink", "teal")}
    say(ann, thread, tags["red"])
    campaign = ann.get("/gank/campaigns/").submit("Start the campaign", name="The Salt Road")
    link = campaign.follow("Members").select("textarea")[0].text.strip()
    bo.get(re.sub("^http://[^/]+", "", link)).submit("Join the campaign")
    table_talk = campaign.follow("Table talk").url
    say(ann, table_talk, tags["green"])
    say(ann, table_talk, tags["blue"], whisper="0")
    campaign.follow("Write a handout").submit("Save", title="A map", text=tags["gold"])
    campaign.follow("Settings").submit("Save", pitch=tags["pink"])
    nation = ann.get("/jimothy/found/").submit("Add the", name="Annland", defense_forces="10")
    ann.get(f"{nation.url}edit/").submit("Save", text=tags["teal"])
    urls = {name: re.search(r"/pictures/\S+\.webp", tag)[0] for name, tag in tags.items()}
    return {
        name: [url, hashlib.sha256(ann.client.get(url).content).hexdigest()]
        for name, url in urls.items()
    }


def write(server, governor, rule):
    ann, bo, cy = (sign_up(server, name) for name in ("ann", "bo", "cy"))
    thread, posts = quotations(ann, bo, cy, lambda row, tool: rule(governor, row, tool))
    return {
        "pictures": pictures(ann, bo, thread),
        "posts": posts,
        "read": {name: bo.get(url).texts(".post .prose") for name, url in posts.items()},
        "sessions": {"ann": ann.client.cookies["sessionid"], "bo": bo.client.cookies["sessionid"]},
    }
