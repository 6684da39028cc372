"""A members-only campaign with a marker word in every field. The word says who may read it."""

import re
from datetime import timedelta
from types import SimpleNamespace

from board import personas
from board.fights.choice import Submission
from board.images import post_images
from board.models import Case, Post
from board.moderation import cases
from board.threads import editing, posting, quotations
from board.time import now
from board.tournaments import rounds
from board.tournaments import services as tournaments
from gank.campaigns import (
    cast,
    challenges,
    clashes,
    fights,
    handouts,
    joining,
    membership,
    narrator_actions,
    party,
    scenes,
)
from gank.campaigns import services as campaigns
from gank.characters import feats, swag
from gank.characters import services as characters
from gank.models import Alteration, CatalogueEntry, Encounter, Handout, MoveKind, StateKind
from gank.models.characters import INFO
from gank.rules.scenes import Challenge
from gank.rules.stunts import Consequence
from tests.factories import fresh, make_character, picture, rule

MEMBERS, WHISPERED, NARRATORS = "Barnacle", "Limpet", "Urchin"
SEARCHED = "tide"  # is beside every marker, so that a search need not contain one
MARK = re.compile(f"({MEMBERS}|{WHISPERED}|{NARRATORS})", re.IGNORECASE)
HIDDEN_STATS = {"soul": 7333, "natural_integrity": 7334}  # the cast's, for narrators only
HIDDEN_NUMBER = re.compile(r"\b733[345]\b")
BODY = {"with_": "body", "against": "body", "using": []}


def marks_in(text):
    numbers = {NARRATORS} if HIDDEN_NUMBER.search(text) else set()
    return {each.title() for each in MARK.findall(text)} | numbers


def marked(field, mark=MEMBERS):
    return f"{mark} {SEARCHED} {field}"


def make_campaign(narrator, recipient, member, removed, outsider, officer):
    """`member` is never whispered to. `removed` was, and writes no marked prose of their own."""
    campaign = campaigns.start(player=narrator.user, name=marked("name"))
    runs = {"player": narrator.user, "campaign": campaign}
    campaigns.describe(
        **runs, name=marked("name"), pitch=marked("pitch"), picture=picture(), call=""
    )
    campaigns.write_notes(**runs, notes=marked("notes", NARRATORS))
    for model, more in ((CatalogueEntry, {"kind": "item", "slug": "own-1"}), (MoveKind, {})):
        words = {"name": marked(model.__name__), "description": marked("description")}
        model.objects.create(campaign=campaign, **words, **more)
    StateKind.objects.create(campaign=campaign, name=marked("state"), description=marked("it"))
    for title, mark in (("shown", MEMBERS), ("hidden", NARRATORS)):
        words = {"title": marked(title, mark), "text": marked("text", mark)}
        handout = handouts.write(player=narrator.user, handout=Handout(campaign=campaign), **words)
        if title == "shown":
            handouts.set_shown(player=narrator.user, handout=handout, is_shown=True)
    sheets = [_join(each, narrator, campaign) for each in (recipient, member, removed)]
    villain, unseen = (
        cast.add(**runs, details=_part(mark, recurs=mark == MEMBERS))
        for mark in (MEMBERS, NARRATORS)
    )
    swag.add(player=narrator.user, character=unseen, name=marked("swag", NARRATORS))
    _close_a_scene(runs, sheets)
    scene = scenes.open_scene(**runs, title=marked("scene"), text=marked("set"), present=sheets)
    _talk(scene.thread, sheets, narrator, recipient, removed, outsider)
    fight = _fight(scene.thread, sheets, villain, narrator, recipient, officer)
    membership.remove(**runs, member=removed.user)
    posting.reply(player=recipient.user, thread_id=scene.thread_id, text=marked("@removed, later"))
    _hold_a_tournament(narrator.user, campaign, sheets[:2])
    return SimpleNamespace(campaign=fresh(campaign), scene=fresh(scene.thread), fight=fight)


def _part(mark, **more):
    words = {name: marked(name, mark) for name in ("name", "species", "notes")}
    stats = {**cast.BLANK.stats, **HIDDEN_STATS}
    return cast.Details(stats=stats, portrait=picture(), **words, **more)


def _join(member, narrator, campaign):
    joining.join_by_link(player=member.user, campaign=campaign, token=fresh(campaign).token)
    original, name = make_character(member, f"Old {member.user}"), marked(member.user)
    sheet = party.copy_in(player=member.user, campaign=campaign, original=original, name=name)
    own = {"player": member.user, "character": sheet}
    characters.edit(**own, name=name, portrait=picture(), **{it: marked(it) for it in INFO})
    party.approve(player=narrator.user, character=sheet)
    swag.add(**own, name=marked("swag"))
    feats.ask(**own, circumstance=marked("feat"), scores=["body"])
    return fresh(sheet)


def _hold_a_tournament(narrator, campaign, sheets):
    terms = {"name": marked("cup"), "kind": "league", "starts_at": now() + timedelta(days=1)}
    cup = tournaments.create(player=narrator, forum=campaign, **terms)
    for each in sheets:
        tournaments.enter(player=each.owner, tournament=cup, sheet=each)
    tournaments.start_now(player=narrator, tournament=cup)
    rounds.advance(cup)


def _by(player, thread, text=""):
    return Submission(thread.pk, player, None, None, text)


def _close_a_scene(runs, sheets):
    thread = scenes.open_scene(
        **runs, title=marked("old"), text=marked("set"), present=sheets
    ).thread
    by = _by(runs["player"], thread)
    narrator_actions.give_swag(by, character=sheets[2], item=marked("gift"))
    narrator_actions.grant_feat(
        by, character=sheets[0], circumstance=marked("deed"), scores=["soul"]
    )
    scenes.close(_by(runs["player"], thread, marked("recap")))


def _talk(thread, sheets, narrator, recipient, removed, outsider):
    def say(who, text, **more):
        return posting.reply(player=who.user, thread_id=thread.pk, text=text, **more)

    outsider.user.markers.create(thread=thread, following=True)
    art = post_images.add(player=recipient.user, picture=picture(), alt=marked("alt"))
    said = say(recipient, marked("draft"), persona=personas.key_of(sheets[0]))
    editing.edit(player=recipient.user, post=said, text=marked(f"@outsider @member {art.tag}"))
    say(
        removed, f"{quotations.quote(fresh(said))}My own words.", persona=personas.key_of(sheets[2])
    )
    cases.report(player=removed.user, post=said, text="Rude.")
    to = [recipient.user.pk, removed.user.pk]
    whisper = say(narrator, marked("draft", WHISPERED), whisper_to=to, persona=personas.NARRATOR)
    editing.edit(player=narrator.user, post=whisper, text=marked("@member @outsider", WHISPERED))
    for each in (recipient, removed):
        say(each, f"{quotations.quote(fresh(whisper))}Heard.", whisper_to=to)
    say(narrator, marked("aside", NARRATORS), whisper_to=[], persona=personas.NARRATOR)
    by = _by(recipient.user, thread, marked("clash"))
    clashes.challenge(by, actor=sheets[0], target=sheets[2], move=BODY)
    outcomes = {"success": Consequence(), "failure": Consequence()}
    terms = Challenge(ability="body", number=7335, is_hidden=True, **outcomes)
    challenges.set_challenge(_by(narrator.user, thread), facing=sheets[:2], terms=terms)
    challenges.face(
        _by(recipient.user, thread), challenge=thread.scene.challenges.get(character=sheets[0])
    )


def _fight(scene, sheets, villain, narrator, recipient, officer):
    """Starts two fights. The first is voided, and the second keeps running."""
    for ours in (sheets[2], sheets[0]):
        fights.start(_by(narrator.user, scene, marked("fight")), ours=[ours], theirs=[villain])
        fight = Encounter.objects.latest("pk")
        if ours is sheets[2]:
            rule(officer, fight, "Void", reason=marked("reason"))
    Alteration.objects.create(character=sheets[1], encounter=fight, text=marked("scar"))
    on_turn = recipient if "Attack" in recipient.get(fight).moves else narrator
    on_turn.play(fight, "Attack", marked("turn"), scores="body:body")
    turn = Post.objects.get(text=marked("turn"))
    cases.dispute(player=recipient.user, post=turn, text=marked("dispute"))
    assert Case.objects.count() == 2
    rule(officer, fight, "Extend the clock", reason=marked("reason"))
    words = marked("in a fight", WHISPERED)
    posting.reply(player=recipient.user, thread_id=fight.pk, text=words, whisper_to=[])
    return fresh(fight)
