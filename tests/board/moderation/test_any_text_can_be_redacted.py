"""A marked word is planted in every field that a player can write, removed, and looked for."""

import json
import re
from datetime import timedelta
from itertools import islice
from urllib.parse import urldefrag, urljoin

import pytest
from django.apps import apps
from django.db import models

from accounts.models import User
from board import personas
from board.fights.choice import Submission
from board.images import post_images
from board.models import Fight, Forum, Picture, Post, PostImage, Ruling, Thread
from board.moderation.redaction import copies, sources
from board.threads import editing, posting, quotations
from board.time import now
from board.tournaments import services as tournaments
from broadside.replay import replay
from gank.campaigns import handouts, narrator_actions, party
from gank.campaigns import services as campaigns
from gank.characters import between_fights, feats, swag
from gank.characters import services as characters
from gank.models import Alteration, CatalogueEntry, Character, Feat, Handout, MoveKind, StateKind
from gank.moderation.redaction import INFO
from jimothy.models import Nation
from jimothy.nations import services as nations
from jimothy.regions import services as regions
from tests.board.moderation.steps import make_ruling, use_tool
from tests.factories import answer, declare, fresh, make_character, picture, player
from tests.gank.steps import narrated_encounter, press
from tests.moves import make_move
from tests.seeds import LONG

MARK = re.compile("zorb", re.IGNORECASE)
TOKEN = re.compile(r'name="(csrfmiddlewaretoken|once)" value="[^"]*"')  # may spell it by chance
# Every post and ruling links to these forms, which show only what its own page shows.
NOT_CRAWLED = "next=" if LONG else r"next=|/(posts|rulings)/\d+/(report|dispute|appeal|delete)/"
STAND_IN = r"[Uu]nnamed[ _-]\d|Untitled \d|\(removed \d"
# Text that is neither a source nor a copy. A new field must be listed as one of the three.
NOT_PUBLISHED = {
    "private": "user.password user.email user.first_name user.last_name user.time_zone "
    "user.discord_id user.no_email_for case.text statblockimport.source nation.claim_token "
    "idempotencykey.key idempotencykey.reply postimage.alt pushkey.private_pem pushkey.public_pem "
    "device.digest device.endpoint device.p256dh device.auth device.name "
    "campaign.notes campaign.token candidate.message rmbpost.nation case.place_name "
    "device.session_key barredemail.digest reservedname.digest nation.came_for "
    "claim.message newcomer.message heldtext.text heldtext.title invitation.note invitation.token "
    "spamremoval.taken_down sitesettings.discord_secret sitesettings.own_webhook "
    "session.session_key session.session_data "
    "formername.slug heartbeat.reached_url job.name job.arguments backupfailure.reason",
    "follows from a source": "user.folded_name post.html revision.html nation.lore_html "
    "region.lore_html nation.slug region.slug character.name_key "
    "seat.sheet_url seat.picture notification.path campaign.pitch_html handout.html "
    "campaign.full_text handout.full_text nation.full_text region.full_text",
    "a moderator's own": "forum.slug forum.name forum.description houserulesversion.note "
    "season.name page.slug page.title page.text page.html page.full_text sitesettings.own_name "
    "sitesettings.tagline sitesettings.region_url sitesettings.discord_url "
    "sitesettings.footer_pages",
    "codes and numbers": "forum.game fight.game fight.takeback seat.task_code fighttask.code "
    "order.trigger ruling.subject case.place punishment.game nation.dbid nation.flag_url "
    "character.build character.states character.ranks ledgerline.numbers ledgerline.ranks "
    "feat.scores removal.source removal.home removal.threads removal.left removal.stand_in "
    "removal.name_key deletedwebhook.digest post.persona readmarker.persona postimage.key "
    "catalogueentry.slug rmbpost.kind rmbpost.figures rmbpost.fingerprint "
    "heldtext.reason heldtext.persona heldtext.place page.rulebook sitesettings.accent "
    "sitesettings.games_off sitesettings.discord_client_id sitesettings.for_discord "
    "sitesettings.steps_done sitesettings.version "
    "user.stored_tasks challenge.game honour.game rmb.trouble",
}
# Where removed words are kept, out of sight.
KEPT = {
    "removal.was",
    "removal.name_key",
    "user.folded_name",
    "nation.lore",
    "region.lore",
    "idempotencykey.reply",
}


def text_fields():
    for app in ("accounts", "board", "broadside", "gank", "jimothy"):
        for model in apps.get_app_config(app).get_models():
            for field in model._meta.local_fields:
                is_text = isinstance(field, models.CharField | models.TextField | models.JSONField)
                is_picture = field.related_model is Picture
                if is_picture or (is_text and not field.choices):
                    yield f"{model._meta.model_name}.{field.name}", model, field.name


def test_every_text_field_is_known():
    copied = {f"{it.model._meta.model_name}.{name}" for it in copies.every() for name in it.fields}
    listed = " ".join(NOT_PUBLISHED.values()).split()
    assert {code for code, *_ in text_fields()} | {"postimage.large", "campaign.name"} == {
        *sources.every(),
        *copied,
        *listed,
    }


@pytest.fixture
def planted(governor, officer, grenadia, grenadia_nation, sable, settings):
    """Write the mark in every source, have the site copy it everywhere, and return its author."""
    author = player("Zorbplayer")
    press(
        author.get("/jimothy/found/"),
        "Add the nation",
        name="Zorbnation",
        region="Zorbregion",
        defense_forces="10000",
    )
    nation = Nation.objects.get(slug="zorbnation")
    words = {"full_name": "Zorbtitle", "lore": "[b]Zorblore[/b]", "flag": picture()}
    nations.write_dispatch(player=author.user, nation=nation, **words)
    Nation.objects.filter(pk=nation.pk).update(fetched_flag=Picture.objects.create(data=picture()))
    author.post("/jimothy/nations/zorbnation/embassy/", {"message": "Please."})
    answer(officer, nation.region, "grant")
    war = declare(fresh(nation), grenadia_nation, stakes="Zorbstakes, paid in “full”")
    make_move(grenadia, war, "Accept the war", "I defy you, Zorbnation! Hear me, @Zorbplayer.")
    for each in (author, grenadia, author):
        make_move(each, war, "Attack")
    make_ruling(officer, nation, "Level penalty")

    character = make_character(author, "Zorbhéro", mind=12, body=18, soul=0)
    info = {name: f"Zorb{name}" for name in INFO}
    characters.edit(
        player=author.user, character=character, name="Zorbhéro", portrait=picture(), **info
    )
    for name in ("Zorbswag", "Zorbgift"):
        swag.add(player=author.user, character=character, name=name)
    swag.give(player=author.user, swag=character.swag.last(), to=sable)
    feats.ask(player=author.user, character=character, circumstance="Zorbfeat", scores=["body"])
    answer(officer, Feat.objects.get(), "approve")
    feats.place(player=author.user, feat=Feat.objects.get(), score="body")
    narrator = player("narrator")
    encounter = narrated_encounter(narrator, character, sable, title="Zorbscene")
    for each in (author, grenadia):
        make_move(each, encounter, "Accept the invitation")
    make_move(narrator, encounter, "Add a creature", name="Zorbbeast")
    make_move(narrator, encounter, "Begin the encounter")
    make_move(narrator, encounter, "Add a modifier", name="Zorbcurse", target="Zorbhéro")
    make_move(author, encounter, "Attack", target="Zorbbeast")
    make_move(
        narrator, encounter, "Grant a feat", name="Sable", circumstance="Zorbdeed", scores=["soul"]
    )
    make_move(narrator, encounter, "Deal damage", target="Sable")
    make_move(narrator, encounter, "Undo", reason="Zorbreason")
    Alteration.objects.create(character=character, encounter=encounter)
    scar = {"text": "Zorbscar", "ability": "", "amount": 0, "is_death": False}
    between_fights.alter(player=narrator.user, character=character, **scar)

    talk = Forum.objects.get(slug="talk")
    post = posting.start_thread(
        player=author.user, forum=talk, title="Zorbthread", text="Zorbdraft"
    )
    editing.edit(player=author.user, post=post, text="Fine words for @grenadia.")
    rude = posting.reply(player=author.user, thread_id=post.thread_id, text="You are a Zorbpost.")
    posting.reply(
        player=grenadia.user, thread_id=post.thread_id, text=f"{quotations.quote(rude)}No."
    )
    art = post_images.add(player=author.user, picture=picture(), alt="A dot")
    for sheet in (nation, character):
        as_persona = {
            "persona": personas.key_of(sheet),
            "text": f"Behold {sheet.pk}: {art.tag} {sheet._meta.app_label}",
        }
        said = posting.reply(player=author.user, thread_id=post.thread_id, **as_persona)
        posting.reply(player=grenadia.user, thread_id=post.thread_id, text=quotations.quote(said))
    regions.write_welcome(moderator=officer.user, region=nation.region, text="Zorbwelcome")
    make_ruling(officer, post.thread, "Pin")
    plant_a_campaign(author.user, character)
    return author


def plant_a_campaign(author, original):
    campaign = campaigns.start(player=author, name="Zorbcampaign", members_only=False)
    runs = {"player": author, "campaign": campaign}
    campaigns.describe(
        **runs, name="Zorbcampaign", pitch="Zorbpitch", picture=picture(), call="Zorbcall"
    )
    words = {"title": "Zorbhandout", "text": "Zorbtext"}
    handout = handouts.write(player=author, handout=Handout(campaign=campaign), **words)
    handouts.set_shown(player=author, handout=handout, is_shown=True)
    own = {"campaign": campaign, "description": "Zorbabout"}
    item = CatalogueEntry.objects.create(name="Zorbitem", kind="item", slug="own-1", **own)
    MoveKind.objects.create(name="Zorbmove", **own)
    StateKind.objects.create(name="Zorbstate", score_name="Zorbgrip", score=3, **own)
    copy = party.copy_in(**runs, original=original, name="Zorbcopy")
    party.approve(player=author, character=copy)
    tournaments.create(
        player=author,
        description="Zorbabout",
        prize="Zorbprize",
        forum=campaign,
        name="Zorbcup",
        kind="league",
        starts_at=now() + timedelta(days=1),
    )
    by = Submission(campaign.talk_id, author, None, None)
    swag.hand_over(copy, item, author)
    narrator_actions.take_swag(by, item=copy.swag.get(entry=item))


def marked_sources():
    for source in sources.every().values():
        for row in source.rows():
            if MARK.search(source.show(row)) or source.show(row).startswith("a picture"):
                yield source, row


def crawl(surfer):
    """Yield the URL and content of every page that links lead to, and of what they embed."""
    seen, due = set(), ["/", "/inbox/", "/rulings/", "/jimothy/", "/gank/"]
    due += [
        row.get_absolute_url() for model in (Nation, Character, User) for row in model.objects.all()
    ]
    while due:
        if (url := due.pop()) in seen or url.startswith(("/admin/", "/static/", "/accounts/")):
            continue
        response = surfer.client.get(url)
        content = TOKEN.sub("", response.getvalue().decode(errors="ignore"))
        seen.add(url)
        yield url, (body := content + response.get("Location", ""))
        for link in re.findall(
            r'(?:href|src)="([^"]*)"|(?:testserver|localhost:\d+)(/[\w/.-]+)', body
        ):
            link = urldefrag(urljoin(url, "".join(link).replace("&amp;", "&"))).url
            due += [link] if link.startswith("/") and not re.search(NOT_CRAWLED, link) else []


def columns_with(pattern):
    return {
        code
        for code, model, name in text_fields()
        if any(re.search(pattern, str(value)) for value in model._base_manager.values_list(name))
    }


def numbers(fight):
    result = json.dumps(replay(fresh(fight).record()), ensure_ascii=False)
    return re.findall(r"(?<=: )-?\d+|true|false", result)


def test_each_is_removed_from_the_admin_and_is_then_nowhere(
    planted, officer, governor, grenadia, visitor
):
    assert {source.code for source, _ in marked_sources()} == set(sources.every())
    pictures = [each.url for each in (*Picture.objects.all(), *PostImage.objects.all())]
    pictures.append(PostImage.objects.get().small_url)
    before = {fight: numbers(fight) for fight in Fight.objects.all()}
    marked = (url for url, page in crawl(planted) if MARK.search(page))
    assert len(list(islice(marked, 20))) == 20
    first_ruling = Ruling.objects.first().pk

    make_ruling(officer, Post.objects.get(text="You are a Zorbpost."), "Hide")
    while found := next(marked_sources(), None):
        home = found[0].home_of(found[1])
        ticked = [f"{it.code}:{row.pk}" for it, row in marked_sources() if it.home_of(row) == home]
        use_tool(officer, home, "Remove words", what=ticked)
    for words in ("Zorbbeast", "Zorbcurse"):
        use_tool(officer, Thread.objects.get(fight__game="gank"), "Remove words", other_words=words)

    assert columns_with(MARK) == KEPT | {
        "post.text",
        "post.html",
        "post.full_text",
    }  # of the hidden post
    assert Post.objects.filter(html__icontains="zorb").get().hidden
    # The author sees all that a visitor does.
    for reader in (visitor, grenadia, planted) if LONG else [planted]:
        found = {url for url, page in crawl(reader) if MARK.search(url + page)}
        own_lore = {f"{Nation.objects.get(owner=planted.user).get_absolute_url()}edit/"}
        assert found == (own_lore if reader is planted else set())
    for word in ("thread", "scene", "post", "nation", "player"):
        assert not visitor.get("/search/", {"q": f"Zorb{word}"}).select(".listing a")
    assert {visitor.client.get(url).status_code for url in pictures} == {404}
    assert {fight: numbers(fight) for fight in before} == before
    make_move(grenadia, Fight.objects.get(game="gank"), "Pass")

    for ruling in Ruling.objects.filter(pk__gt=first_ruling):
        make_ruling(governor, ruling, "Overturn it")
    assert {source.code for source, _ in marked_sources()} == set(sources.every())
    assert columns_with(STAND_IN) == {"removal.stand_in", "removal.left"}
