import pytest

from board.markup.emphasis import as_bbcode
from board.models import Post
from tests.board.steps import make_post

CONVERTED = {
    "*waves*": "[i]waves[/i]",
    "She said **no**, and *left*.": "She said [b]no[/b], and [i]left[/i].",
    "***both***": "[b][i]both[/i][/b]",
    "**bold and *slanted* too**": "[b]bold and [i]slanted[/i] too[/b]",
    "**ends *slanted***": "[b]ends [i]slanted[/i][/b]",
    "*a **loud** word*": "[i]a [b]loud[/b] word[/i]",
    "“*Émile*” (*bows*)": "“[i]Émile[/i]” ([i]bows[/i])",
    "[list][*]*one*[*]two[/list]": "[list][*][i]one[/i][*]two[/list]",
    "*see https://a.test/b*": "[i]see https://a.test/b[/i]",
    "[quote=Ann]*nods*[/quote]": "[quote=Ann][i]nods[/i][/quote]",
}
LEFT_ALONE = [
    "2*3*4 and 2 * 3 * 4",
    "* one\n* two",
    "***\n* * *",
    "f*** and s**t",
    "*across\nlines*",
    "[code]*x*[/code] [pre]*y*[/pre]",
    "https://a.test/*b*/c [url=https://a.test/*b*/]c[/url]",
    "[quote=Ann;12]*as she posted it*[/quote]",
]


@pytest.mark.parametrize(("typed", "stored"), CONVERTED.items())
def test_stars_become_tags(typed, stored):
    assert as_bbcode(typed) == stored


@pytest.mark.parametrize("typed", LEFT_ALONE)
def test_other_stars_stay(typed):
    assert as_bbcode(typed) == typed


def test_a_new_post_and_its_preview_have_emphasis(thread, tusk):
    page = tusk.get(thread)
    assert page.submit("Preview", text="*waves*").texts(".previewed em") == ["waves"]
    page = page.submit("Post", text="*waves* at **them**, 2*3*4")
    assert page.texts(".prose em, .prose strong") == ["waves", "them"]
    assert page.texts(".post .prose")[-1] == "waves at them, 2*3*4"


def test_a_stored_post_keeps_its_stars_through_an_edit(thread, tusk):
    post = make_post(tusk, thread, "*waves*")
    form = tusk.get(f"/posts/{post.pk}/edit/")
    form.submit("Save", text=f"{form.typed} and *bows*")
    assert Post.objects.get(pk=post.pk).html == "*waves* and <em>bows</em>"
