from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from board.images import post_images, resize
from board.models import Post, PostImage, Ruling
from broadside.pages.delete_account import delete_account
from tests.factories import rule
from tests.pictures import animation, flat


def upload(player, size=(30, 20), alt="A [blue] map", data=None):
    file = SimpleUploadedFile("map.png", data or flat(size, "PNG"))
    page = player.get(player.user).follow("Your pictures")
    return page.submit("Add the picture", picture=file, alt=alt)


@pytest.fixture
def shown(thread, tusk):
    [tag] = upload(tusk, (2400, 1200)).texts(".gallery textarea")
    [image] = tusk.get(thread).submit("Post", text=f"Look.\n{tag}").select(".prose img")
    return image


def size_at(reader, url):
    return Image.open(BytesIO(reader.client.get(url).content)).size


def test_a_picture_loads_lazily_and_opens_large(shown, visitor):
    wanted = {"alt": "A (blue) map", "loading": "lazy", "width": "720", "height": "360"}
    assert wanted.items() <= dict(shown.attrib).items()
    assert size_at(visitor, shown.get("src")) == (720, 360)
    assert size_at(visitor, shown.getparent().get("href")) == (2400, 1200)


def post_picture(player, thread, **picture):
    [tag] = upload(player, **picture).texts(".gallery textarea")
    return player.get(thread).submit("Post", text=tag).select(".prose a")[-1]


@pytest.mark.parametrize(
    ("size", "small", "large"),
    [((1080, 9000), (720, 6000), (1080, 9000)), ((4096, 4096), (720, 720), (4096, 4096))],
)
def test_a_comic_stays_readable_and_a_map_can_be_zoomed(thread, tusk, size, small, large):
    link = post_picture(tusk, thread, size=size)
    [image] = link
    assert (int(image.get("width")), int(image.get("height"))) == small
    assert (size_at(tusk, image.get("src")), size_at(tusk, link.get("href"))) == (small, large)


def test_the_largest_progressive_jpeg_is_read_within_the_decoders_memory():
    photo = flat((7300, 5470), "JPEG", progressive=True, subsampling=0)
    kept = resize.shrink(BytesIO(photo), post_images.LARGE)
    assert Image.open(BytesIO(kept)).size == (3650, 2735)


def test_an_animation_moves_unless_its_reader_asks_for_reduced_motion(thread, tusk, visitor):
    link = post_picture(tusk, thread, data=animation(loop=0))
    [source], [image] = link.cssselect("source"), link.cssselect("img")
    moving, still = (
        Image.open(BytesIO(visitor.client.get(url).content))
        for url in (source.get("srcset"), image.get("src"))
    )
    assert source.get("media") == "(prefers-reduced-motion: no-preference)"
    moving.load()
    assert (moving.n_frames, moving.info["duration"], moving.info["loop"]) == (3, 70, 0)
    red, _, blue = still.convert("RGB").getpixel((50, 30))
    assert (still.n_frames, red < 40, blue > 220) == (1, True, True)
    inline = "".join(post_images.with_pictures_inline(thread.posts.latest("number").html))
    assert ("data:image/webp" in inline, "srcset" in inline) == (True, False)


def test_too_long_an_animation_is_refused_with_its_limit(tusk):
    assert "at most 300 frames" in upload(tusk, data=animation(frames=301)).error


def test_it_needs_alt_text_and_is_kept_meanwhile(tusk):
    page = upload(tusk, alt="")
    assert "required" in page.error
    assert len(page.submit("Add the picture", alt="A map").select(".gallery li")) == 1


def test_the_same_picture_twice_is_one_and_the_quota_is_named(tusk, monkeypatch):
    monkeypatch.setattr(post_images, "MOST_PICTURES", 1)
    upload(tusk)
    assert not upload(tusk).error
    assert "at most 1 pictures" in upload(tusk, (31, 20)).error
    assert PostImage.objects.count() == 1


def test_its_owner_deletes_it_after_a_warning(shown, tusk, visitor):
    page = tusk.get("/pictures/").submit("Delete")
    assert "It is in 1 post" in page
    page.submit("Confirm")
    assert visitor.client.get(shown.get("src")).status_code == 404


def test_a_moderator_removes_it_from_its_post_and_can_be_overturned(shown, officer, governor, tusk):
    picture = PostImage.objects.get()
    post = Post.objects.get(text__startswith="Look")
    rule(officer, post, "Remove words", what=f"postimage.large:{picture.pk}")
    assert tusk.client.get(picture.url).status_code == 404
    assert "has removed that picture" in upload(tusk, (2400, 1200)).error

    rule(governor, Ruling.objects.get(), "Overturn it")
    assert size_at(tusk, picture.small_url) == (720, 360)


def test_a_muted_player_adds_none(tusk, officer):
    rule(officer, tusk.user, "Warn", kind="mute", days=3)
    assert "That ends on" in upload(tusk).error
    file = SimpleUploadedFile("map.png", flat((9, 9), "PNG"))
    reply = tusk.post("/pictures/", {"picture": file, "alt": "A map"}, **{"HX-Request": "true"})
    assert "That ends on" in reply.response.json()["error"]
    assert not PostImage.objects.exists()


def test_they_go_with_their_players_account(shown, tusk):
    delete_account(player=tusk.user, erase_talk=False)
    assert not PostImage.objects.exists()
