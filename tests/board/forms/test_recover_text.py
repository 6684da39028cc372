"""What a player chose or wrote comes back with a refusal, with no help from a script."""

from io import BytesIO

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from tests.factories import fresh


def test_a_portrait_outlives_a_refusal_of_another_field(tusk, brine, sable):
    picture = BytesIO()
    Image.new("RGB", (60, 60), "#0000ff").save(picture, "PNG")
    portrait = SimpleUploadedFile("me.png", picture.getvalue())
    page = tusk.get(brine).follow("Edit").submit("Save", name="Sable", portrait=portrait)
    page = page.submit("Save", name="")
    assert "The picture that you chose is kept" in page
    page.submit("Save", name="Brine")
    assert Image.open(BytesIO(fresh(brine).picture.data)).convert("RGB").getpixel((9, 9))[2] > 240


def test_prose_that_meets_an_expired_sign_in_is_shown_to_be_copied(tusk):
    form = tusk.get("/forums/talk/new/")
    del tusk.client.cookies["sessionid"]
    page = form.submit("Start", title="Ahoy", text="A long tale.")
    assert page.texts("#kept") == ["A long tale."]
    assert page.follow("sign in").url == "/accounts/login/?next=/forums/talk/new/"


def test_a_live_count_is_never_answered_with_the_sign_in_page(visitor):
    assert visitor.post("/gank/characters/new/", **{"HX-Request": "true"}).status == 403


def test_an_edit_does_not_silently_replace_a_newer_one(tusk, tusk_reach):
    first, second = (tusk.get(tusk_reach).follow("Edit") for _ in range(2))
    first.submit("Save", text="From the laptop.")
    refused = second.submit("Save", text="From the phone.")
    assert "now reads “From the laptop.”" in refused.error
    assert refused.submit("Save").texts(".lore") == ["From the phone."]
