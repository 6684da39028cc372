"""Over random play: any tool, once overturned, leaves every sheet, ledger and fight as it was."""

import random
from collections import Counter
from contextlib import suppress
from datetime import timedelta

import pytest
from django import forms
from django.db import transaction
from django.db.models import Sum
from django.http import QueryDict
from django.utils import timezone

from accounts.models import User
from accounts.services import nobody
from board.models import (
    Fight,
    FightTask,
    Forum,
    Picture,
    Post,
    Punishment,
    Ruling,
    Thread,
    Tournament,
)
from board.moderation import cases, overturning, player_rulings
from board.moderation.admin.tools import _tools
from board.referee import Refusal
from board.threads import posting, quotations
from board.tournaments import services as tournaments
from broadside.replay import replay
from gank.campaigns import handouts
from gank.campaigns import services as campaigns
from gank.characters import feats, swag
from gank.models import Alteration, Campaign, Character, Combatant, Feat, Handout, Swag
from jimothy.importing import services as importing
from jimothy.models import Belligerent, HouseRulesVersion, Nation, Region, StatBlockImport, War
from jimothy.moderation import rulings
from jimothy.regions import services as regions
from jimothy.rules.stat_block import with_level
from tests import random_play
from tests.board.moderation.steps import rolled_back
from tests.factories import NationFactory, declare, make_character, picture, player
from tests.gank.steps import assert_ledger_adds_up
from tests.moves import make_move
from tests.seeds import LONG, SEEDS

# Every tool, by its kind of row. A test fails until a new tool is listed here.
KNOWN = {
    "thread": "undo health forfeit draw void extend extend-all seen limit "
    "lock pin move rename hide words spam hide-each restore-each lock-each unlock-each",
    "post": "hide words spam hide-each restore-each",
    "user": "punish appoint_officers dismiss_officers words spam",
    "punishment": "lift",
    "ruling": "overturn words",
    "case": "hide words undo stands overturn confirm spam",
    "heldtext": "spam",
    "claim": "approve spam",
    "nation": "level penalty transfer clear war confirm doubt admit revoke words",
    "region": "grant refuse close words",
    "statblockimport": "approve refuse",
    "belligerent": "honoured",
    "character": "correct feat item clear words",
    "feat": "approve refuse",
    "alteration": "approve refuse",
    "campaign": "words",
    "handout": "words",
    "tournament": "words",
}
MOST_SITES = 8
NOT_RULINGS = {("case", "dismiss"), ("user", "two-factor"), ("claim", "refuse")}  # all private
NOT_RULINGS |= {("user", "not-spam")}  # itself an overturn
# Counters, dates and picture ids, which an overturn does not restore.
BOOKKEEPING = {"version", "cache_version", "post_count", "last_post_at", "entry_count", "remind_at"}
BOOKKEEPING |= {"last_poster_id"}
BOOKKEEPING |= {"last_move", "has_unread_notifications", "picture_id", "uploaded_flag_id"}


def name_of(tool):
    return tool.model._meta.model_name, tool.slug


def every_tool():
    return [tool for tools in _tools.values() for tool in tools]


def test_every_tool_is_known():
    known = {(model, slug) for model, slugs in KNOWN.items() for slug in slugs.split()}
    assert set(map(name_of, every_tool())) == known | NOT_RULINGS


def everything(last_thread, last_post):
    """Return the state to compare, without the posts and wars that a ruling may have added."""
    old = {"fight__lte": last_thread}
    tables = [
        *(model.objects.all() for model in (User, Nation, Region, StatBlockImport, Character)),
        *(model.objects.all() for model in (Swag, Feat, Alteration, Campaign, Handout)),
        Tournament.objects.all(),
        *(model.objects.filter(**old) for model in (Belligerent, Combatant)),
        *(model.objects.filter(pk__lte=last_thread) for model in (Thread, Fight, War)),
        Punishment.objects.filter(is_over=False),
    ]
    found = {
        (rows.model.__name__, row[rows.model._meta.pk.attname], name): value
        for rows in tables
        for row in rows.values()
        for name, value in row.items()
        if name not in BOOKKEEPING
    }
    for post in Post.objects.filter(pk__lte=last_post, entry__move__isnull=True):
        found["post", post.pk] = (post.hidden, post.undone, post.text, post.html)
    for fight in Fight.objects.filter(pk__lte=last_thread, opening__isnull=False):
        record = fight.record()
        for kind in ("Fight", "War"):  # to restart a war's clock is a move
            (found.get((kind, fight.pk, "state")) or {}).pop("moved_at", None)
            if fight.thread.locked:  # the clock is paused, and `time_left` is compared instead
                (found.get((kind, fight.pk, "state")) or {}).pop("deadline", None)
            # An undone first attack leaves the war's start written out, and it replays the same.
            (found.get((kind, fight.pk, "opening")) or {}).pop("started_at", None)
        found["moves", fight.pk] = [move for move in record["moves"] if move["type"] != "clock"]
        found["replay", fight.pk] = replay(record) | {"turns": None}
    for nation in Nation.objects.all():
        totals = nation.ledger.aggregate(*(Sum(f, default=0) for f in ("levels", "hp", "modifier")))
        found["ledger", nation.pk] = (
            totals,
            nation.uploaded_flag and bytes(nation.uploaded_flag.data),
        )
    for character in Character.objects.all():
        assert_ledger_adds_up(character)
    found["open fights"] = set(Fight.objects.filter(status__in=Fight.OPEN).values_list("pk"))
    found["fight_tasks"] = set(
        FightTask.objects.exclude(code="dispute").values_list("fight", "player", "code")
    )
    return found


def set_up_site(dice, players, officer, governor):
    """Create a row for each tool to act on, and return the two fights for random play."""
    one, two = (each.user for each in players[:2])
    fights = [random_play.open_war(dice, players), random_play.open_encounter(dice, players)]
    for nation in Nation.objects.all():
        block = with_level(dice.choice([1, 3, 13]), None, 0)
        block = with_level(13, None, 6) if block.level == 13 else block
        rulings.correct_level(moderator=officer, nation=nation, block=block, reason="Before.")
    Nation.objects.filter(level__gte=3).update(advanced=dice.random() < 0.5)
    Nation.objects.filter(level__gte=3, owner=two).update(defense_forces=900_000)
    abroad = regions.region_called("The Far Fens")
    guest = NationFactory(
        owner=two, region=abroad, full_name="The Fen Duchy", joined_association=True
    )
    guest.uploaded_flag = Picture.objects.create(data=picture())
    guest.save()
    regions.request_embassy(player=two, nation=guest, message="We bring biscuits.")
    Region.objects.create(name="Allies", slug="allies", embassy="open")
    block = {"block": with_level(5, None, 2), "association": True, "advanced": True}
    importing.ask_to_import(player=two, nation=guest, source="Level 5", **block)
    rival = NationFactory(name="Rival", owner=one, admitted=True, joined_association=True)
    declare(rival, NationFactory(owner=players[3].user, joined_association=True))
    sides = {
        "sides": [(NationFactory(owner=each), side) for side, each in enumerate((one, two), 1)]
    }
    (first, _), (second, _) = sides["sides"]
    under_way = {"hp": {first: 12, second: 20}, "charge": {first: 0, second: 0}, "turn": first}
    importing.open_war_under_way(moderator=officer, reason="Before.", **sides, **under_way)
    debtor = NationFactory(owner=two)
    lost = declare(NationFactory(owner=one), debtor, stakes="A cake.")
    make_move(players[1], lost, "Accept the war")
    make_move(players[0], lost, "Attack", defense_forces=20_000)
    cases.dispute(player=two, post=lost.moves().filter(player=one).last().post, text="Unfair.")
    character = Character.objects.first()
    Character.objects.update(notes="Tall.")
    swag.add(player=one, character=character, name="A tin whistle")
    feats.ask(player=one, character=character, circumstance="Swam the strait", scores=["body"])
    spare = make_character(players[3], "Spare")
    scar = {"status": "asked", "text": "Iron jaw", "ability": "body", "amount": 2}
    Alteration.objects.create(character=spare, encounter_id=fights[1], **scar)
    campaign = campaigns.start(player=one, name="The Salt Road", members_only=False)
    handouts.write(player=one, handout=Handout(campaign=campaign), title="A map", text="Rude.")
    Handout.objects.update(is_shown=True)
    terms = {"name": "The Salt Cup", "kind": "league", "starts_at": timezone.now() + timedelta(900)}
    tournaments.create(player=officer, forum=Forum.objects.get(slug="gank"), **terms)
    talk = Forum.objects.get(slug="talk")
    post = posting.start_thread(player=one, forum=talk, title="Hello", text="Rude words here.")
    posting.reply(player=two, thread_id=post.thread_id, text=quotations.quote(post) + "Quite.")
    cases.report(player=two, post=post, text="Rude.")
    hidden = posting.start_thread(player=two, forum=talk, title="Gone", text="Hidden words.")
    Thread.objects.filter(pk=hidden.thread_id).update(hidden=True, locked=True)
    Post.objects.filter(pk=hidden.pk).update(hidden=True)
    players[2].user.held_texts.create(text="Links.", thread=post.thread)
    players[2].user.claims.create(nation=NationFactory(owner=nobody(), claim_token="token"))
    cases.report_page(player=two, page=character, text="Rude.")
    warning = Punishment(player=two, kind="warning")
    player_rulings.punish(moderator=officer, punishment=warning, days=90, reason="Before.")
    cases.appeal(player=two, ruling=Ruling.objects.first(), text="Unfair.")
    if dice.random() < 0.5:
        penalised = Nation.objects.filter(owner=one).first()
        rulings.penalise(moderator=officer, nation=penalised, levels=1, days=90, reason="Before.")
    return fights


def filled_in(dice, tool, row, governor):
    form, data = tool(row, governor, None), QueryDict(mutable=True)
    typed = {
        "reason": "For good cause.",
        "title": "A better title",
        "to": dice.choice(User.objects.filter(is_active=True)).username,
        "first": "Rival",
        "second": Nation.objects.get(region__slug="the_far_fens").name,
        "limit": "5000",
        "modifier": dice.choice([0, 2]),
        "levels": dice.choice([1, 1, 12]),
        "health": dice.choice([0, 3, 9]),
        "change": dice.choice([-2, 1]),
        "in_words_only": "",
        "other_words": "",
        "new_name": "",
    }
    for name, field in form.fields.items():
        if name in typed:
            data[name] = typed[name]
        elif isinstance(field, forms.ChoiceField):
            codes = [str(code) for code, _ in field.choices if code != ""]
            most = 3 if isinstance(field, forms.MultipleChoiceField) else 1
            data.setlist(name, dice.sample(codes, min(len(codes), dice.randint(1, most))))
        else:
            data[name] = dice.randint(1, 2) if name.endswith("charge") else dice.randint(1, 6)
    return tool(row, governor, data)


def try_each_tool(dice, governor, tried):
    limits = Thread.objects.latest("pk").pk, Post.objects.latest("pk").pk
    before, last_ruling = everything(*limits), Ruling.objects.first().pk
    for tool in every_tool():
        # Only a tool for a thread depends much on how far play has got.
        is_done = tried[name_of(tool)] >= (4 if LONG else 2 if tool.model is Thread else 1)
        if is_done or name_of(tool) in NOT_RULINGS:
            continue
        rows = (
            [None]
            if tool.is_list_tool
            else [*filter(tool.applies, tool.model.objects.order_by("pk"))]
        )
        if not rows:
            continue
        form = filled_in(dice, tool, dice.choice(rows), governor)
        with rolled_back():
            try:
                if not form.is_valid():
                    continue
                form.run(**form.cleaned_data)
            except Refusal:
                continue
            (ruling,) = Ruling.objects.filter(pk__gt=last_ruling)
            try:
                overturning.overturn(moderator=governor, ruling=ruling, reason="On reflection.")
            except overturning.CannotGoBack:
                assert name_of(tool) == ("case", "stands")  # the turn is older than a rematch
                continue
            if name_of(tool) == ("case", "stands"):  # overturning this one undoes the turn
                review = ruling.reviewed_by.get()
                overturning.overturn(moderator=governor, ruling=review, reason="On third thoughts.")
            after = everything(*limits)
            changed = {key: (before.get(key), after.get(key)) for key in before | after}
            differences = [
                f"{key}: {was} → {now}" for key, (was, now) in changed.items() if was != now
            ]
            assert not differences, "\n".join([f"{ruling}, with {form.data}", *differences])
            tried[name_of(tool)] += 1


@pytest.mark.parametrize("seed", SEEDS)
def test_a_ruling_and_its_overturn_cancel_out(wait, officer, governor, seed):
    """Some tools apply only in rare positions, so play goes on until each has been tried."""
    dice, tried, due = random.Random(seed), Counter(), set(map(name_of, every_tool())) - NOT_RULINGS
    for _ in range(MOST_SITES):
        with rolled_back():
            players = [player(f"p{letter}") for letter in "abcd"]
            fights = set_up_site(dice, players, officer.user, governor.user)
            try_each_tool(dice, governor.user, tried)
            for _ in range(3):
                for pk in fights * dice.randint(3, 12):
                    with suppress(Refusal), transaction.atomic():
                        random_play.step(dice, pk, players, officer, wait)
                HouseRulesVersion.objects.update(open_to_all=True)
                try_each_tool(dice, governor.user, tried)
        if set(tried) == due:
            break
    assert set(tried) == due
