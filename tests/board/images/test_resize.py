from base64 import b64encode
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from board.images import resize
from board.referee import Refusal
from tests.factories import fresh
from tests.pictures import animation, flat, saved

SVG = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink" {}</svg>'


def shrunk(data):
    return Image.open(BytesIO(resize.shrink(BytesIO(data)))).convert("RGBA")


def is_blue(image):
    red, green, blue, _ = image.getpixel((image.width - 2, image.height - 2))
    return blue > 220 and red + green < 60


def test_a_48_megapixel_photo_becomes_a_flag(tusk, tusk_reach):
    photo = SimpleUploadedFile("IMG_1.JPG", flat((8064, 6048), "JPEG"))
    tusk.get(tusk_reach).follow("Edit").submit("Save", flag=photo)
    flag = Image.open(BytesIO(fresh(tusk_reach).uploaded_flag.data)).convert("RGBA")
    assert flag.size == (400, 300)
    assert is_blue(flag)


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        ("BMP", "RGB"),
        ("HEIC", "RGB"),
        ("AVIF", "RGB"),
        ("GIF", "P"),
        ("JPEG", "CMYK"),
        ("WEBP", "RGBA"),
    ],
)
def test_what_phones_and_browsers_save(kind, mode):
    image = shrunk(flat((1600, 1000), kind, mode))
    assert image.size == (400, 250)
    assert is_blue(image)


def test_a_flag_is_an_animations_fullest_frame():
    assert is_blue(shrunk(animation()))


def test_16_bits_of_grey_stay_grey():
    image = shrunk(saved(Image.new("I;16", (50, 50), 32768), "PNG"))
    assert 120 < image.getpixel((9, 9))[0] < 135


@pytest.mark.parametrize(
    "odd_tag",
    [
        b"\x01\x1a\x00\x02\x00\x00\x00\x03ab\x00\x00",  # a resolution that is text
        b"\x87\x69\x00\x02\x00\x00\x00\x03ab\x00\x00",  # a pointer that is text
        b"\x01\x3b\x00\x09\x00\x00\x00\x01\xff\xff\xff\xff",  # a name that is a negative number
    ],
)
def test_a_photo_is_turned_upright_whatever_its_other_tags(odd_tag):
    turned = b"\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00"
    exif = b"Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x02" + turned + odd_tag + bytes(4)
    assert shrunk(flat((60, 20), "JPEG", exif=exif)).size == (20, 60)


def test_a_drawing_shows_what_is_in_its_file_and_nothing_from_outside(tmp_path):
    (tmp_path / "secret.png").write_bytes(png := flat((9, 6), "PNG"))

    def drawing(address):
        inside = f'viewBox="0 0 9 6"><image width="9" height="6" x:href="{address}"/>'
        return shrunk(SVG.format(inside).encode())

    assert is_blue(drawing(f"data:image/png;base64,{b64encode(png).decode()}"))
    assert drawing(tmp_path / "secret.png").getbbox() is None
    assert shrunk(SVG.format('width="9in" height="6in">').encode()).size == (400, 267)
    words = 'viewBox="0 0 60 40"><text y="30" font-family="Arial, sans-serif">Fen</text>'
    assert shrunk(SVG.format(words).encode()).getbbox()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (lambda: saved(Image.new("1", (9000, 6000)), "PNG"), "51 megapixels"),
        (lambda: flat((5000, 5000), "WEBP", method=0), "17 as WebP"),
        (lambda: bytes(resize.LARGEST_FILE + 1), "30 MB"),
        (lambda: flat((99, 99), "PNG")[:60], "that we can read"),
        (lambda: b"<html>", "that we can read"),
    ],
)
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(Refusal, match=cause):
        shrunk(data())


def test_the_decoder_is_given_none_of_the_sites_secrets(monkeypatch, tmp_path):
    report = f"import os; open({str(tmp_path / 'seen')!r}, 'w').write(str(os.environ))"
    (tmp_path / "sitecustomize.py").write_text(report)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("BROADSIDE_SECRET_KEY", "hunter2")
    assert is_blue(shrunk(flat((30, 20), "PNG")))
    seen = (tmp_path / "seen").read_text()
    assert ("PYTHONPATH" in seen, "hunter2" in seen) == (True, False)
