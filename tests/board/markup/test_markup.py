import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

from board.markup import render
from board.referee import Refusal

REL = 'rel="nofollow ugc noopener"'


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("[B]a[/b][i]b[/i][u]c[/u][s]d[/s]", "<strong>a</strong><em>b</em><u>c</u><s>d</s>"),
        ("a\r\nb", "a<br>b"),
        ("[b]never closed", "<strong>never closed</strong>"),
        ("[sic] <b> & co", "[sic] &lt;b&gt; &amp; co"),
        (
            "[url=https://a.test/?b=1&c=2]x[/url]",
            f'<a href="https://a.test/?b=1&amp;c=2" {REL}>x</a>',
        ),
        ("[url]a.test[/url]", f'<a href="https://a.test" {REL}>a.test</a>'),
        ("See https://a.test/b.", f'See <a href="https://a.test/b" {REL}>https://a.test/b</a>.'),
        ("[url=javascript:alert(1)]x[/url]", "x"),
        ("[quote=O'Hara;12]x[/quote]", "<blockquote><cite>Quoting O'Hara</cite>x</blockquote>"),
        ("[spoiler=<i>]x[/spoiler]", "<details><summary>&lt;i&gt;</summary>x</details>"),
        (
            "[nation]Tusk Reach[/nation]",
            f'<a href="/jimothy/nations/tusk_reach/" {REL}>Tusk Reach</a>',
        ),
        ("[region]-9-9-[/region]", f'<a href="/jimothy/regions/-9-9-/" {REL}>-9-9-</a>'),
        ("[nation]../admin[/nation]", "../admin"),
    ],
)
def test_tags(text, html):
    assert render(text) == html


def test_the_limits_are_named():
    assert render("[b]" * 20).count("<strong>") == 20
    with pytest.raises(Refusal, match="20 deep"):
        render("[b]" * 21)
    with pytest.raises(Refusal, match="20,000 characters"):
        render("x" * 20_001)


PIECES = [
    *("[", "]", "[/", "=", '"', "'", " ", "\n", "<", ">", "&", "\\"),
    *("b", "url", "quote", "spoiler", "nation", "[url=", "[quote=", "[url]", "[/url]", "[spoiler]"),
    *("javascript:", "https://a.test/", "<script>", " onclick=", ' class="slip"'),
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=18).map("".join))
def test_no_text_makes_a_script_or_a_class(text):
    root = lxml.html.fromstring(f"<div>{render(text)}</div>".encode(errors="replace"))
    for element in root.iterdescendants():
        assert element.tag not in ("script", "style", "div", "iframe")
        assert set(element.attrib) <= {"href", "rel"}
        assert element.get("href", "/").lower().startswith(("/", "http:", "https:"))
