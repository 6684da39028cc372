"""Players quote, whisper, edit, hide, delete and leave at random, and readers check each step.

Every post has its own marker word and picture. The test works out who may read them from the steps
taken, without using the site's own rules.
"""

import json
import re
from base64 import b64encode
from dataclasses import dataclass, field
from itertools import count
from random import Random

import pytest

from board.images import post_images
from board.inbox import send_push
from board.live.watcher import events_after
from board.models import Forum, Post
from board.threads import posting
from gank.campaigns import services as campaigns
from tests.factories import PASSWORD, NationFactory, declare, fresh, picture, player, rule
from tests.gank.campaigns.steps import open_scene, seat
from tests.posts import delete, edit, edit_form, quoted_text
from tests.push_service import PushService
from tests.safety.test_privacy import sent_to, stream_of, text_of
from tests.seeds import LONG, SEEDS
from tests.surfer import Surfer

MARK = re.compile(r"secret\d+x")
SHARED_WORDS = "At the end of the day the tide turns."  # in every post
PLAYERS = ("walrus", "heron", "puffin")
WARM_UP = ["post", "post", "post", "whisper", "quote"]
STEPS = [
    *("quote", "quote", "quote", "quote", "whisper", "edit", "edit", "hide", "hide", "delete"),
    *("delete", "hide_thread", "restore", "open_or_close", "remove_member", "delete_account"),
]


@dataclass(eq=False)
class Written:
    post: Post
    author: str
    audience: set[str] | None  # of a whisper
    marks: list[str]  # the last is in it now
    quotes: dict["Written", str] = field(default_factory=dict)  # with the mark that each then had
    is_hidden: bool = False
    is_deleted: bool = False


class World:
    def __init__(self, random, officer, outsider, service):
        self.random, self.said, self.pictures, self.numbers = random, [], {}, count(1)
        self.people = {name: player(name) for name in ("narrator", *PLAYERS)}
        self.people |= {"officer": officer, "outsider": outsider}
        self.phones = {name: subscribed(each, service) for name, each in self.people.items()}
        narrator, first, second = (self.people[name] for name in ("narrator", *PLAYERS[:2]))
        self.campaign = campaigns.start(player=narrator.user, name="The table")
        seat(self.campaign, *(self.people[name] for name in PLAYERS))
        talk = {"player": outsider.user, "forum": Forum.objects.get(slug="talk"), "text": "Hello."}
        self.talk = posting.start_thread(title="Talk", **talk).thread
        self.scene = open_scene(self.campaign, narrator)
        self.war = declare(*(NationFactory(owner=each.user) for each in (first, second))).thread
        self.threads = [self.talk, self.war, self.scene]
        self.people["visitor"] = Surfer()
        self.members, self.departed = {"narrator", *PLAYERS}, set()
        self.is_members_only, self.is_talk_hidden = True, False

    # Who may read what

    def may_open(self, name, thread):
        if thread == self.scene and self.is_members_only:
            return name in self.members or name == "officer"
        return name == "officer" or not (thread == self.talk and self.is_talk_hidden)

    def may_reach(self, name, said):
        hears = said.audience is None or name in (said.audience | {"narrator"}) & self.members
        return hears and self.may_open(name, said.post.thread)

    def reads(self, name, said):
        return self.may_reach(name, said) and not (said.is_hidden or said.is_deleted)

    def may_find(self, name, said, mark):
        if name == "officer":
            return self.may_reach(name, said)
        if name == said.author:
            return not said.is_deleted
        is_their_narrator = name == "narrator" and said.post.thread == self.scene
        return self.reads(name, said) and (mark == said.marks[-1] or is_their_narrator)

    def is_shown_in(self, quoting, said):
        is_beside_it = said.post.thread == quoting.post.thread
        is_on_show = not (said.is_hidden or said.is_deleted)
        is_as_quoted = quoting.quotes[said] == said.marks[-1]
        return is_on_show and is_as_quoted and (is_beside_it or self.reads("visitor", said))

    # What players do. Each returns the posts that it touched, or nothing if it cannot be done.

    def pick(self, choices):
        return self.random.sample(list(choices), min(1, len(list(choices))))

    def writers(self, thread):
        names = self.members if thread == self.scene else {"narrator", *PLAYERS} - self.departed
        return sorted(name for name in names if self.may_open(name, thread))

    def new_words(self, name):
        number = next(self.numbers)
        data = picture((number * 37 % 256, number * 91 % 256, number * 53 % 256))
        art = post_images.add(player=self.people[name].user, picture=data, alt="A dot")
        self.pictures[mark := f"secret{number}x"] = art
        return mark, f"{mark} {art.tag}"

    def write(self, name, thread, start="", audience=None):
        mark, words = self.new_words(name)
        page, recipients = self.people[name].get(thread), {}
        if audience is not None:
            recipients = {
                "whisper": [0, *(self.people[each].user.pk for each in audience - {name})]
            }
        text = f"{start}{SHARED_WORDS} @narrator {words}"
        if page.submit(page.texts("#say")[0], text=text, **recipients).error:
            del self.pictures[mark]
            return []
        self.said.append(Written(Post.objects.latest("pk"), name, audience, [mark]))
        return self.said[-1:]

    def post(self):
        thread = self.threads[len(self.said) % 3]
        return self.write(self.random.choice(self.writers(thread)), thread)

    def whisper(self):
        two = self.random.sample(self.writers(self.scene), 2)
        return self.write(two[0], self.scene, audience=set(two))

    def quote(self):
        """Anywhere and to anyone, so that the site has to refuse some."""
        ways = [
            (said, name, thread)
            for said in self.said
            for thread in (said.post.thread, *self.threads)
            for name in self.writers(thread)
            if self.reads(name, said)
        ]
        for said, name, thread in self.random.sample(ways, len(ways)):
            whispers_back = said.audience and thread == self.scene and self.random.random() < 0.7
            audience = {name, *said.audience} & self.members if whispers_back else None
            if whispers_back and self.random.random() < 0.4:
                audience = set(self.members)
            text = quoted_text(self.people[name], said.post)
            if made := self.write(name, thread, text, audience):
                made[0].quotes = {said: said.marks[-1]}
                return made
        return []

    def quoted_if_any(self, condition):
        some = [each for each in self.said if condition(each)]
        return self.pick(
            [it for it in some if any(it in each.quotes for each in self.said)] or some
        )

    def edit(self):
        for said in self.quoted_if_any(self.is_editable):
            author, old = self.people[said.author], said.marks[-1]
            mark, words = self.new_words(said.author)
            text = edit_form(author, said.post).replace(f"{old} {self.pictures[old].tag}", words)
            edit(author, said.post, text)
            said.marks.append(mark)
            return [said]
        return []

    def is_editable(self, said):
        return said.author in self.writers(said.post.thread) and self.reads(said.author, said)

    def delete(self):
        for said in self.quoted_if_any(self.is_editable):
            delete(self.people[said.author], said.post)
            said.is_deleted = True
            return [said]
        return []

    def hide(self, is_hidden=True):
        def can_be_switched(said):
            return said.audience is None and not said.is_deleted and said.is_hidden != is_hidden

        for said in self.quoted_if_any(can_be_switched):
            rule(self.people["officer"], said.post, "Hide")
            said.is_hidden = is_hidden
            return [said]
        return []

    def restore(self):
        return self.hide_thread() if self.is_talk_hidden else self.hide(is_hidden=False)

    def hide_thread(self):
        rule(self.people["officer"], self.talk, "Hide or restore the thread")
        self.is_talk_hidden = not self.is_talk_hidden
        return [each for each in self.said if each.post.thread == self.talk]

    def open_or_close(self):
        self.is_members_only = not self.is_members_only
        terms = {"campaign": self.campaign, "members_only": self.is_members_only}
        campaigns.set_members_only(player=self.people["narrator"].user, **terms)
        return [each for each in self.said if each.post.thread == self.scene]

    def remove_member(self):
        [name] = self.pick(sorted(self.members - {"narrator"}))
        self.people["narrator"].get(self.campaign).follow("Members").confirm(f"Remove {name}")
        self.members.remove(name)
        return [each for each in self.said if each.author == name]

    def delete_account(self):
        [name], erase = self.pick(PLAYERS), self.random.random() < 0.6
        page = self.people.pop(name).get("/accounts/delete/")
        page.submit("Delete it", name=name, password=PASSWORD, erase_talk=erase)
        self.members.discard(name)
        self.departed.add(name)
        for said in (theirs := [each for each in self.said if each.author == name]):
            said.is_deleted |= erase
        return theirs

    # What each reader can get

    def addresses(self, name, touched):
        yield from ("/", "/inbox/", "/search/?q=tide", "/accounts/export/", "/rulings/")
        yield f"/gank/campaigns/{self.campaign.pk}/chronicle.html?whispers=1"
        for thread in self.threads:
            yield from (f"/threads/{thread.pk}/{it}" for it in ("feed.atom", "updates/?since=0"))
        for said in (each for each in self.said if touched & {each, *each.quotes}):
            yield from (
                f"/posts/{said.post.pk}/",
                said.post.thread.get_absolute_url()
                + said.post.composer_query("quote").partition("#")[0],
            )
            if name == said.author:
                yield from (f"/posts/{said.post.pk}/{it}/" for it in ("edit", "delete"))
            if name == "officer":
                yield f"/admin/board/post/{said.post.pk}/change/"

    def check_what_was_sent(self, name, cursors):
        texts = {
            "open streams": " ".join(it.body.decode() for it in events_after(cursors).values())
        }
        if name in self.phones:
            texts["push"] = json.dumps(self.phones[name].messages)
            self.phones[name].messages.clear()
        self.check_nothing_leaks(name, texts)

    def check_pages(self, name, touched):
        reader = self.people[name]
        texts = {url: text_of(reader.client.get(url)) for url in self.addresses(name, touched)}
        pages = {thread: reader.get(thread) for thread in self.threads}
        texts |= {str(thread): page.html for thread, page in pages.items()} | dict(sent_to(reader))
        self.check_nothing_leaks(name, texts)
        self.check_pictures(name, " ".join(texts.values()))
        self.check_readable_posts_are_shown(name, pages)

    def check_nothing_leaks(self, name, texts):
        forbidden = {m for it in self.said for m in it.marks if not self.may_find(name, it, m)}
        for where, text in texts.items():
            assert forbidden.isdisjoint(MARK.findall(text)), (name, where)
            assert not [each for each in self.departed if each in text], (name, where)

    def check_pictures(self, name, everything):
        for said, mark in ((it, m) for it in self.said if it.author != name for m in it.marks):
            art = self.pictures[mark]
            is_there = said.author not in self.departed and self.may_find(name, said, mark)
            status = self.people[name].client.get(art.small_url).status_code
            assert status == (200 if is_there else 404), (name, mark)
            assert is_there or b64encode(art.small).decode() not in everything, (name, mark)

    def check_readable_posts_are_shown(self, name, pages):
        for said in (each for each in self.said if self.reads(name, each)):
            [shown] = pages[said.post.thread].texts(f"#post-{said.post.number} > .prose")
            assert shown.endswith(f"{SHARED_WORDS} @narrator {said.marks[-1]}"), (name, shown)
            for quoted, mark in said.quotes.items():
                assert (mark in shown) == self.is_shown_in(said, quoted), (name, shown)

    def open_streams(self, name):
        cursors = ((stream_of(self.people[name], it), fresh(it).version) for it in self.threads)
        return [cursor._replace(version=version) for cursor, version in cursors if cursor]


def subscribed(surfer, service):
    surfer.user.discord_id = "123456789012345678"
    surfer.user.save()
    surfer.user.emailaddress_set.create(email=f"p{surfer.user.pk}@example.com", verified=True)
    phone = service.subscribe(surfer.get("/accounts/devices/").response.json()["key"])
    surfer.post("/accounts/devices/", phone.fields)
    return phone


@pytest.fixture
def service(settings, monkeypatch):
    monkeypatch.setattr("board.live.watcher.close_old_connections", lambda: None)
    settings.DISCORD_WEBHOOK, settings.SENDS_MAIL = "http://127.0.0.1:9/", True
    with PushService() as service:
        settings.SENDS_PUSH, settings.PUSH_ORIGINS = True, [service.url]
        yield service


@pytest.mark.parametrize("seed", SEEDS)
def test_each_reader_finds_all_that_they_may_and_nothing_else(seed, officer, outsider, service):
    world = World(random := Random(seed), officer, outsider, service)
    for step in WARM_UP:
        assert getattr(world, step)()
    for turn, step in enumerate(random.sample(STEPS, len(STEPS))):
        streams = {name: world.open_streams(name) for name in world.people}
        send_push.send_due()
        for phone in world.phones.values() if step == "delete_account" else ():
            phone.messages.clear()  # what has been sent cannot be recalled
        touched = set(getattr(world, step)())
        send_push.send_due()
        for place, name in enumerate(world.people):
            world.check_what_was_sent(name, streams[name])
            if LONG or (turn + place) % 3 == 0:  # the quick run takes the readers in turns
                world.check_pages(name, touched)
    assert service.received
