import re

from django.apps import apps
from django.db import models

from accounts.models import User
from board import jobs
from board.fights import games
from board.models import Fight, Job
from broadside import demo
from broadside.pages.delete_account import delete_account
from broadside.replay import replay
from gank.models import Campaign
from tests.surfer import Surfer

WHISPER = "a long black feather"


def test_the_demo(visitor):
    """The checks share one test, since filling the demo takes seconds."""
    demo.fill()
    check_one_campaign_is_public_and_one_is_for_members(visitor)
    check_every_record_replays_to_what_its_page_shows()
    check_deleted_players_are_named_nowhere()


def check_one_campaign_is_public_and_one_is_for_members(visitor):
    brine, sable, tusk = (
        Surfer(User.objects.get(username=name)) for name in ("brine", "sable", "tusk")
    )
    listed = visitor.get("/gank/campaigns/")
    assert "The Dark Lighthouse" not in listed
    story = listed.follow("The Slow Post").follow("The first letter")
    assert "Pip Tarrow gets the better of The Toll Goose" in story

    private = Campaign.objects.get(members_only=True)
    assert tusk.get(private).status == 404
    front = brine.get(private)
    assert ("The Dark Lighthouse" in front, "Madam Glim" in front) == (True, True)
    assert "Keeper Oddny" not in front
    assert "Keeper Oddny" in Surfer(User.objects.get(username="grenadia")).get(private)
    assert front.texts("#handouts a") == ["The keeper's log"]
    assert "Take your turn" in front.follow("The lamp room").follow("Go to the fight")
    assert WHISPER in front.follow("The landing at Gannet Rock")
    overheard = sable.get(private).follow("The landing at Gannet Rock")
    assert "Someone whispers" in overheard
    assert WHISPER not in overheard


def check_every_record_replays_to_what_its_page_shows():
    reader = Surfer(User.objects.get(username="brine"))  # who is in the members-only campaign
    for game in ("jimothy", "gank"):
        stages = set(Fight.objects.filter(game=game).values_list("status", flat=True))
        assert stages >= {"proposed", "running", "over"}
    for fight in Fight.objects.exclude(opening=None):
        page = reader.get(fight)
        result, hidden = (
            replay(fight.record()),
            games.of(fight).pages.hidden_from(games.load(fight), None),
        )
        assert ("Download the record" in page) == (not hidden)
        standing = page.texts(".standing b")[0]
        assert result["over"] == (fight.status == "over")
        assert all(name in standing for name in result["winners"])
        assert result["over"] or standing.startswith(result.get("waiting_for") or result["turn"])
        lines = [line.replace("−", "-") for line in page.texts(".fighters .line")]
        for name, nation in result.get("nations", {}).items():
            assert any(line.startswith(f"{name} {nation['hp']} /") for line in lines)
        for name, character in result.get("characters", {}).items():
            shown = f"{name} Integrity {character['integrity']} /"
            assert any(shown in line for line in lines) == (name not in hidden)


def columns_with(name):
    whole_word = re.compile(rf"(?<![\w/-]){name}(?![\w/-])")
    return {
        f"{model._meta.model_name}.{field.name}"
        for model in apps.get_models()
        for field in model._meta.local_fields
        if isinstance(field, models.CharField | models.TextField | models.JSONField)
        and whole_word.search(str(list(model._base_manager.values_list(field.name))))
    }


def check_deleted_players_are_named_nowhere():
    names = ["tusk", "grenadia", "brine", "sable"]
    assert {"notification.text", "post.slip", "entry.outcome", "ledgerline.reason"} <= columns_with(
        "grenadia"
    )
    for name in names:
        delete_account(player=User.objects.get(username=name), erase_talk=False)
    for job in Job.objects.all():  # which a commit would have run
        jobs._run(job)
    typed_by_players, of_sheets = {"post.text", "post.html"}, {"nation.slug", "character.name_key"}
    assert set().union(*map(columns_with, names)) - typed_by_players - of_sheets == set()
