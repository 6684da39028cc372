"""A mute covers every field that publishes, and nothing else."""

from django import forms

from accounts.forms import NewAccountChecks
from gank.characters.services import ready_made
from gank.models import Character
from jimothy.models import Nation
from tests.board.moderation.steps import make_ruling
from tests.factories import fresh, player
from tests.gank.steps import act, narrated_encounter, press
from tests.moves import make_move

MUTED = "You are muted"
# Text that nobody else reads, or that only picks out something already published.
PRIVATE = {
    *(
        "CaseForm.text",
        "AppealForm.text",
        "AuditForm.levels_on",
        "EmbassyForm.message",
        "PasteForm.source",
        "BlockForm.source",
    ),
    *("CodeForm.code", "NameForm.nation", "PreferencesForm.discord_id"),
    *("ClaimForm.message", "DiscordForm.discord_secret", "DiscordForm.own_webhook"),
    *("IdentityForm.accent", "IdentityForm.discord_url", "IdentityForm.region_url"),
    *("RosterForm.file", "NotesForm.notes", "InviteForm.invited", "SettlingForm.target"),
    *("AuditForm.posts", "AuditForm.settled", "AuditForm.gave_up"),
    *("SubscriptionForm.auth", "SubscriptionForm.endpoint", "SubscriptionForm.p256dh"),
}


def refusal(page):
    """Return the form's error. A muted player's pages also have a banner with the same words."""
    return " ".join(page.texts("form .notice.error, form .errorlist"))


def mute(officer, surfer):
    make_ruling(officer, surfer.user, "Warn", kind="mute")


def test_names_swag_and_feats_are_refused_and_handed_back(tusk, tusk_reach, brine, officer):
    mute(officer, tusk)
    sheet, nation = tusk.get(brine), tusk.get(tusk_reach)
    pages = [
        tusk.get("/gank/characters/new/?build=" + next(iter(ready_made()))).submit(
            "Make the character", name="Rude"
        ),
        sheet.follow("Redo the build").submit("Save the build", name="Rude"),
        sheet.follow("Redo the build").submit("Save the build", species_name="Rude"),
        sheet.follow("Edit").submit("Save", colours="Rude"),
        sheet.follow("Add swag").submit("Add", name="Rude"),
        sheet.follow("Claim a point for a feat").submit("", circumstance="Rude", scores=["body"]),
        tusk.get("/jimothy/found/").submit("Add the nation", name="Rude"),
        nation.follow("Edit").submit("Save", region="Rude"),
        nation.follow("Rename").submit("Rename it", name="Rude"),
    ]
    for page in pages:
        assert (MUTED in refusal(page), 'value="Rude"' in page.html) == (True, True), page
    assert (Character.objects.count(), Nation.objects.count()) == (1, 1)


def test_a_muted_player_still_moves_corrects_figures_and_appeals(war, tusk, tusk_reach, officer):
    mute(officer, tusk)
    assert "10 damage" in tusk.play(war, "Attack", defense_forces="10,000")
    press(tusk.get(tusk_reach).follow("Edit"), "Save", defense_forces="9,000")
    assert fresh(tusk_reach).defense_forces == 9000
    assert "has your appeal" in tusk.get("/rulings/").follow("Appeal").submit("Appeal", text="No.")


def test_a_muted_narrator_publishes_nothing(tusk, grenadia, brine, sable, officer):
    narrator = player("narrator")
    encounter = narrated_encounter(narrator, brine, sable)
    for each in (tusk, grenadia):
        make_move(each, encounter, "Accept the invitation")
    make_move(narrator, encounter, "Begin the encounter")
    mute(officer, narrator)
    page = act(narrator, encounter, "Deal damage")
    for move, fields in {
        "Add a creature": {"name": "Rude"},
        "Add a modifier": {"name": "Rude"},
        "Grant a feat": {"circumstance": "Rude", "scores": ["body"]},
        "Undo": {"reason": "Rude"},
    }.items():
        assert MUTED in refusal(page.with_new_token().play(move, **fields)), move
    assert "Rude" not in tusk.get(encounter)


def every_form(kind=forms.Form):
    for each in kind.__subclasses__():
        yield from (each, *every_form(each))


def test_no_text_field_escapes_the_gate_unless_it_is_listed(visitor):
    visitor.get("/")  # loads every view
    ours = (it for it in every_form() if it.__module__.startswith(("board", "gank", "jimothy")))
    ours = (it for it in ours if not issubclass(it, NewAccountChecks))  # nobody is muted yet
    outside = {
        f"{form.__name__}.{name}"
        for form in ours
        for name, field in form.base_fields.items()
        if isinstance(field, forms.CharField | forms.FileField)
        and getattr(type(field), "is_published", True)
        and not getattr(field, "is_published", False)
    }
    assert outside == PRIVATE
