import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from board.markup import for_rmb, render
from board.markup.tags import ELEMENTS, POST
from board.referee import Refusal
from tests.seeds import LONG

REL = 'rel="nofollow ugc noopener"'
SHIP = "https://example.org/Ship_(hull)"
SPOILER = "<details><summary>Spoiler</summary>"
FEN = f'<a href="/jimothy/nations/fen/" {REL}>'
CENTRED = '<div class="align-centre">a</div>'
LISTS = '<ol type="a" dir="auto"><li>x</li><li>y<ul dir="auto"><li>z</li></ul></li></ol>w'
TABLE = '<table tabindex="0"><tr><td>a</td><td>b</td></tr><tr><th>c</th></tr></table>'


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
        ("[Nation=Fen] waits", f'<a href="/jimothy/nations/fen/" {REL}>Fen</a> waits'),
        ("[nation=short]Fen[/nation]", f'<a href="/jimothy/nations/fen/" {REL}>Fen</a>'),
        ("[b]a[i]b[/b]c[/i]d", "<strong>a<em>b</em></strong><em>c</em>d"),
        ("a[/b][strike]b[sub]c[/sub][sup]d", "a<s>b<sub>c</sub><sup>d</sup></s>"),
        ("[list=a]\n[*]x\n[*]y[list][*]z[/list]\n[/LIST]\nw", LISTS),
        ("[table]\n[tr][td=2]a[td]b\n[tr][th]c[/th][/table]", TABLE),
        ("[code][b]x[/b]\n  <y>[/code]", "<pre><code>[b]x[/b]<br>  &lt;y&gt;</code></pre>"),
        ("[color=#00F]a[/color][color=white]b", '<span class="ink-blue">a</span>b'),
        ("[size=200]a[/size][size=100]b", '<span class="size-huge">a</span>b'),
        ("[align=CENTER]a[/align]\n[hr]\n[box]b", f"{CENTRED}<hr><aside>b</aside>"),
        ("a\n   b\n\tc", "a<br>\u2002\u2002\u2002b<br>\u2003\u2003c"),
        ("[img]https://a.test/b.png[/img]", f'<a href="https://a.test/b.png" {REL}>(picture)</a>'),
        (
            "[url=a.test][img]https://b.test/c[/img]",
            f'<a href="https://a.test" {REL}>(picture)</a>',
        ),
        ("[b][spoiler]a[/b]b[/spoiler]c", f"<strong>{SPOILER}ab</details></strong>c"),
        ("[spoiler=[b]Spoiler[/b]]a", f"{SPOILER}a</details>"),
        ("[img]not there\n[b]a", "not there<br><strong>a</strong>"),
        ("[td]a[/td][floatright]b", "<div>a</div><div>b</div>"),
        ("[table]a[/table]", '<table tabindex="0"><tr><td>a</td></tr></table>'),
        ("[nation=noflag][b]Fen[/b][/nation]", f"{FEN}<strong>Fen</strong></a>"),
        ('[quote="Bo";p="1"]a', "<blockquote><cite>Quoting Bo</cite>a</blockquote>"),
        ("[img width=9]a.test/b[/img]", f'<a href="https://a.test/b" {REL}>(picture)</a>'),
        ("[url]" * 20 + "/w", f'<a href="/w" {REL}>/w</a>'),
        (f"{SHIP}, then", f'<a href="{SHIP}" {REL}>{SHIP}</a>, then'),
        ("(www.example.net)", f'(<a href="https://www.example.net" {REL}>www.example.net</a>)'),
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
    with pytest.raises(Refusal, match="700 pairs of tags"):
        render("[hr]" * 701)
    with pytest.raises(Refusal, match="more links and formatting"):
        render(f"[url]a.b/{'&' * 1900}[/url]" * 10)


def test_a_colour_that_is_never_ended_can_be_switched_any_number_of_times():
    assert render("[color=red]a[color=blue]b" * 30).count("<span") == 60


def test_correctly_nested_styles_break_no_table():
    text = "[center][box][center][table][tr][td][center]a[/center][/td][td]b[/td][/tr][/table]"
    assert "</div></td><td>b</td></tr>" in render(text)


def test_a_poem_keeps_its_shape_as_a_word_processor_pastes_it(thread, tusk):
    page = tusk.get(thread).submit("Post", text="\r\n  One\x0btwo\u2028\tthree  ")
    assert "\u2002\u2002One<br>two<br>\u2003\u2003three</div>" in page.html


@pytest.mark.parametrize(
    ("text", "there"),
    [
        ("[quote=Bob]We surrender.[/quote]Never.",) * 2,
        ("[spoiler=End]He [s]lies", "[spoiler=End]He [strike]lies[/strike][/spoiler]"),
        ("[color=red][nation=Fen] [sic]", "[nation]Fen[/nation] (sic)"),
        ("[list][*]a[*]b[/list][url=a.test]c[/url]", "\n\n• a\n• b\nc (a.test)"),
    ],
)
def test_text_for_an_rmb(text, there):
    assert for_rmb(text) == there


PIECES = [
    *("[", "]", "[/", "=", '"', "'", " ", "\n", "<", ">", "&", "\\"),
    *(form % name for name in POST.tags for form in ("[%s]", "[/%s]", "[%s=")),
    *("javascript:", "https://a.test/", "<script>", " onclick=", ' class="slip"', "</div>", "red]"),
    "[img]/pictures/0123456789abcdef-9x9.webp",
]
ATTRIBUTES = {
    "href",
    "rel",
    "class",
    "type",
    "src",
    "alt",
    "width",
    "height",
    "loading",
    "dir",
    "tabindex",
}


@settings(max_examples=1000 if LONG else 400)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=18).map("".join))
def test_no_text_makes_a_script_or_the_referees_look_or_leaves_its_post(text):
    html = render(text)
    root = lxml.html.fromstring(f"<main><div>{html}</div><p></p></main>".encode(errors="replace"))
    assert [each.tag for each in root] == ["div", "p"]
    assert all(
        html.count(f"<{tag}") == html.count(f"</{tag}>") for tag in ("div", "table", "aside")
    )
    for element in root[0].iterdescendants():
        assert element.tag in ELEMENTS
        assert set(element.attrib) <= ATTRIBUTES
        assert element.get("class", "ink-").startswith(("ink-", "size-", "align-"))
        assert element.get("href", "/").lower().startswith(("/", "http:", "https:"))
        assert element.get("src", "/pictures/").startswith("/pictures/")


@pytest.mark.parametrize("quoted", ["“{}”", "\u2018{}’.", "«{}»", "„{}“, she said"])
@pytest.mark.parametrize("address", ["https://example.org/a", "https://example.org/O’Brien"])
def test_a_closing_quotation_mark_is_no_part_of_a_link(quoted, address):
    assert f">{address}</a>" in render(quoted.format(address))
