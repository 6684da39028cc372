from dataclasses import astuple

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st

from board.models import Ruling
from broadside.replay import replay
from jimothy.importing import rosters, stat_blocks
from jimothy.models import Nation, StatBlockImport
from jimothy.rules.stat_block import StatBlock, fault, nearest_legal
from tests.factories import answer, fresh, rule

pytestmark = pytest.mark.usefixtures("stored_tasks_are_checked")

FULL = (6, 40, 2, True, False)


@pytest.mark.parametrize(
    ("text", "understood"),
    [
        ("Lvl 6\r\nHP: 40\r\nMod +2\r\nBattle Association: yes\r\nAdvanced combat - No", FULL),
        (
            "[b]ADVANCED COMBAT:[/b] off, [i]BA[/i] member, Max HP=40, level 6, Damage Modifier: 2",
            FULL,
        ),
        (
            "Level 6, 40 HP, +2 damage modifier. "
            "Member of the Battle Association. No advanced combat.",
            FULL,
        ),
        (
            "[table][tr][td]Level[/td][td]HP[/td][td]Modifier[/td][td]Battle Association[/td]"
            "[td]Advanced Combat[/td][/tr]\n[tr][td]6[/td][td]40[/td][td]+2[/td][td]Yes[/td]"
            "[td]No[/td][/tr][/table]",
            FULL,
        ),
        ("Level\t6\nHit points\t12/40\nModifier\t2\nAssociation\t✓\nAdvanced\t✗", FULL),
        ("Current HP: 3\nMaximum hit points: 35\nModifier: none", (None, 35, 0, None, None)),
        (
            "Not a member of the Battle Association. Uses advanced combat.",
            (*[None] * 3, False, True),
        ),
        ("Not in the Battle Association - uses advanced combat", (*[None] * 3, False, True)),
        ("I stopped using advanced combat", (*[None] * 4, False)),
        ("Level: 4\n35 HP 0 modifier", (4, 35, 0, None, None)),
        ("Level 3 last week, now level 4. HP: lots", (None,) * 5),
        ("Level: -2\nHP: 1,035\nModifier: 2.5\nBattle Association: maybe", (None,) * 5),
    ],
)
def test_a_stat_block_is_read_as_people_write_it(text, understood):
    assert astuple(stat_blocks.read(text)) == understood


WORDS = [
    "level",
    "hp",
    "mod",
    "ba",
    "[td]",
    "[tr]",
    "|",
    "\n",
    "\t",
    ",",
    ";",
    '"',
    "4",
    "-",
    " ",
    "no",
]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=25).map("".join))
def test_no_text_breaks_either_reader(text):
    assert all(value is None or value >= 0 for value in astuple(stat_blocks.read(text)))
    roster = rosters.read(text)
    assert roster.faults or all(fault(row.block) is None for row in roster.rows)


@given(st.builds(StatBlock, st.integers(0, 60), st.integers(1, 400), st.integers(0, 99)))
def test_the_nearest_block_is_legal_and_keeps_the_level(block):
    nearest = nearest_legal(block)
    assert (fault(nearest), nearest.level) == (None, block.level)
    assert fault(block) or nearest == block


def test_a_block_is_read_corrected_completed_and_approved(tusk, tusk_reach, officer):
    page = (
        tusk.get(tusk_reach).follow("Import your").submit("Read it", source="Lvl 4, HP 40, Mod 0")
    )
    assert "does not add up" in page.error
    assert page.error.count("We could not read this one") == 2
    page = page.submit("Make it level 4 with 35 HP", association="True", advanced="True")
    assert "waits for an officer" in page.submit("Send it to the officers")
    assert fresh(tusk_reach).level == 1

    queue = officer.get("/admin/jimothy/statblockimport/")
    queue.submit("Go", action="approve", _selected_action=StatBlockImport.objects.get().pk)

    assert "agrees with" in tusk.get("/inbox/").follow("old stat block of Tusk Reach is approved")
    page = tusk.get(tusk_reach)
    assert page.texts(".figures dd") == ["4", "35", "+0"]
    assert "Level 4 (+3 levels, +15 HP)" in page
    assert "Moved in, approved by officer" in page
    assert (fresh(tusk_reach).advanced, fresh(tusk_reach).in_association) == (True, True)


@pytest.mark.parametrize(
    "saved",
    [
        b"Icemark,4\n07,6,40\n",
        b"Icemark\t4\r\n07\t6\t\t2\r\n",
        "Our roster;;\r\n\r\nLevel;Nation;Notes;Mod\r\n"
        "4,0;Icemark ;café, bar;\r\n6;07;;+2\r\n;;;".encode("cp1252"),
        b"Nation,Current Level,Total HP,Damage Mod.\nIcemark,4,35,-\n07,6,40,+2",
        '"Name","Lvl","HP"\n"Icemark","4",""\n"07","6","40"\n'.encode("utf-8-sig"),
        "name\tlevel\thp\nIcemark\t4\t35\n07\t6\t40\n".encode("utf-16"),
    ],
)
def test_a_roster_as_a_spreadsheet_saves_it(governor, saved):
    page = governor.get("/admin/").follow("Move a region in")
    page = page.submit("Preview", file=SimpleUploadedFile("roster.csv", saved))
    assert not Nation.objects.exists()
    page.submit("Import them")
    blocks = {nation.slug: nation.stat_block for nation in Nation.objects.all()}
    assert blocks == {"icemark": StatBlock(4, 35, 0), "07": StatBlock(6, 40, 2)}


def test_a_column_that_is_left_out_is_named(governor):
    rows = "Nation,Level,Toughness,BA Member\nIcemark,6,40,yes"
    page = governor.get("/jimothy/roster/").submit("Preview", roster=rows)
    assert "not known here: Toughness." in page.texts("#unread")[0]
    assert page.texts("#rows td")[1] == "level 6 with 45 HP, in the Association"


def test_bad_rows_are_named_and_nothing_is_imported(governor, tusk_reach):
    rows = "Fine,2\nIcemark,-1\nTUSK_REACH,3\nfine,2\nOdd,4,99,0\nEarly,2,,,no,yes"
    page = governor.post("/jimothy/roster/", {"roster": rows, "import": "1"})
    named = sorted(fault.split(":")[0] for fault in page.texts(".notice.error li"))
    assert named == ["Row 2", "Row 4", "Row 5", "Row 6"]
    assert Nation.objects.count() == 1


def test_a_claim_link_works_once(governor, officer, tusk, grenadia):
    assert officer.post("/jimothy/roster/", {"roster": "Icemark,4", "import": "1"}).status == 403
    page = (
        governor.get("/jimothy/roster/").submit("Preview", roster="Icemark,4").submit("Import them")
    )
    link = page.texts("#claims code")[0]
    assert "Its player has not come yet" in tusk.get("/jimothy/nations/icemark/")
    assert "Played by tusk" in tusk.get(link).submit("It is mine")
    assert "That link has been used" in grenadia.get(link)


def test_an_officer_opens_a_war_already_under_way(officer, tusk_reach, grenadia_nation, grenadia):
    page = officer.get("/admin/").follow("Open a war already under way")
    fields = {"first": "tusk reach", "second": "Grenadia", "second_hp": 12, "turn": "second"}
    assert "from 1 to 20 HP" in page.submit("Preview", **fields, first_hp=21, reason="Moved.").error
    war = page.submit("Preview", **fields, first_hp=4, reason="Moved.").submit("Confirm").url
    page = grenadia.play(war, "Attack")
    assert "Victory for Grenadia" in page
    nations = replay(page.follow("Download the record").response.json())["nations"]
    assert (nations["Tusk Reach"]["hp"], nations["Grenadia"]["hp"]) == (-6, 12)


def test_an_import_that_the_governor_reopens_waits_for_the_governor(governor, officer, tusk_reach):
    block = {"level": 2, "max_hp": 25, "modifier": 0, "association": False, "advanced": False}
    answer(officer, tusk_reach.imports.create(**block), "refuse")
    rule(governor, Ruling.objects.get(), "Overturn it")
    queues = [each.get("/admin/").texts("#queue h2") for each in (officer, governor)]
    assert queues == [[], ["Stat-block imports (1)"]]
