from board import personas
from board.images import default_avatars
from board.models import Post, Seat
from gank.models import Character
from gank.retirement import services as retirement
from jimothy.nations import services as nations
from tests.board.steps import make_post
from tests.factories import fresh, make_character, rule


def say(player, thread, text, sheet=None, button="Post"):
    persona = personas.key_of(sheet) if sheet else ""
    return player.get(thread).submit(button, text=text, persona=persona)


def picked(page):
    return page.texts("[name=persona] option[selected]")


def test_a_post_has_its_personas_name_and_avatar_and_shows_its_player(
    thread, tusk, tusk_reach, brine
):
    assert tusk.get(thread).texts("[name=persona] option") == [
        "Myself (tusk)",
        "Brine",
        "Tusk Reach",
    ]
    say(tusk, thread, "We protest.", tusk_reach)
    page = say(tusk, thread, "I do not.", brine)

    assert page.texts(".as-persona header") == ["Tusk Reach played by tusk", "Brine played by tusk"]
    served = [tusk.client.get(each.get("src")) for each in page.select(".as-persona .face")]
    assert [each["Content-Type"] for each in served] == ["image/svg+xml"] * 2
    assert "Brine" in tusk.client.get(f"{thread.get_absolute_url()}feed.atom").text


def test_the_list_follows_the_players_sheets_at_once(thread, tusk):
    def offered():
        tusk.get(thread)  # the first page after a change stores the tasks, and the second the list
        return tusk.get(thread).texts("[name=persona] option")[1:]

    assert offered() == []
    character = make_character(tusk, "Wisp")
    assert offered() == ["Wisp"]
    nations.found(player=tusk.user, name="Far Isle", region="Jimothy", defense_forces=None)
    assert offered() == ["Far Isle", "Wisp"]
    retirement.retire(player=tusk.user, character=character)
    assert offered() == ["Far Isle"]


def test_the_choice_is_remembered_for_each_thread(thread, war, tusk, brine):
    assert picked(say(tusk, thread, "Ahoy.", brine)) == ["Brine"]
    assert picked(tusk.get(war)) == []
    assert picked(say(tusk, thread, "Only me.")) == []


def test_a_thread_can_be_started_in_a_persona(tusk, brine):
    page = tusk.get("/forums/talk/new/")
    page = page.submit("Start", title="The galley", text="Soup.", persona=personas.key_of(brine))
    assert (page.texts(".who b"), picked(page)) == (["Brine"], ["Brine"])


def test_in_a_fight_a_persona_is_in_character_and_makes_no_move(war, tusk, tusk_reach):
    page = say(tusk, war, "We muster.", tusk_reach, "Post without a move")
    assert "out of character" not in page.texts(".post")[-1]
    make_post(tusk, war, "Back soon.")
    assert "out of character" in tusk.get(war).texts(".post")[-1]
    assert fresh(war).last_move == 0


def test_nobody_posts_as_anothers_sheet_or_a_retired_one(thread, tusk, brine, sable):
    Character.objects.filter(pk=brine.pk).update(status=Character.Status.RETIRED)
    for sheet in (sable, brine):
        page = tusk.post(
            thread.get_absolute_url(), {"text": "Hm.", "persona": personas.key_of(sheet)}
        )
        assert "of your own" in page.error
        assert page.texts("textarea") == ["Hm."]
    assert not Post.objects.filter(text="Hm.").exists()


def test_a_removed_name_goes_from_its_posts_at_once(thread, tusk, brine, officer, visitor):
    say(tusk, thread, "Ahoy.", brine)
    assert "Brine" in visitor.get(thread)
    rule(officer, brine, "Remove words", what=f"character.name:{brine.pk}")
    assert "Brine" not in visitor.get(thread)


def test_names_seldom_share_an_avatar():
    seeds = [default_avatars.seed_of(Seat(name=f"Name {number}")) for number in range(200)]
    assert len({default_avatars.flag(seed) for seed in seeds}) >= 195
    assert len({default_avatars.portrait(seed) for seed in seeds}) >= 175


def test_a_new_name_shows_at_once(thread, tusk, brine):
    say(tusk, thread, "Ahoy.", brine)
    tusk.get(brine).follow("Edit info").submit("Save", name="Old Brine")
    assert tusk.get(thread).texts(".who b") == ["Old Brine"]
