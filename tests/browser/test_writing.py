"""Pasting, shortcuts, tables and suggested names."""

import pytest
from playwright.sync_api import expect

from tests.browser.tabs import PHONE

PASTE = """(box, [html, text]) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/html", html);
  clipboardData.setData("text/plain", text);
  box.value = "";
  box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
  return box.value;
}"""
LINE = '<p style="margin-top:0pt;margin-bottom:0pt">'
WORD_ITEM = (
    "<p style='mso-list:l0 level1 lfo1'><![if !supportLists]>"
    "<span style='mso-list:Ignore'>{}<span>&nbsp;</span></span><![endif]>{}<o:p></o:p></p>"
)
PASTES = {
    # Google Docs
    f'<b style="font-weight:normal">{LINE}<span style="font-style:italic">Slowly,</span>'
    f'<span style="font-weight:400"> she </span><span style="font-weight:700">ran</span></p>'
    f"{LINE}away.</p></b>": "[i]Slowly,[/i] she [b]ran[/b]\naway.",
    # Word
    "<style>p { margin: 0 }</style><p><i>Take\n these</i></p><p><o:p>&nbsp;</o:p></p>"
    + WORD_ITEM.format("1.", "rope")
    + WORD_ITEM.format("2.", "tar")
    + "<p>Go.</p>": "[i]Take these[/i]\n\n[list=1]\n[*]rope\n[*]tar\n[/list]\n\nGo.",
    # A web page
    '<p>See <a href="https://example.org/a">the <em>chart</em></a>, '
    '<a href="javascript:alert(1)">not this</a>.</p><ul>\n<li>rope</li>\n<li>tar</li></ul>': (
        "See [url=https://example.org/a]the [i]chart[/i][/url], not this.\n\n"
        "[list]\n[*]rope\n[*]tar\n[/list]"
    ),
    "<table><tr><th>Ship</th> <th>Guns</th></tr><tr><td><p>Gull</p></td><td>12</td></tr></table>": (
        "[table]\n[tr][th]Ship[/th][th]Guns[/th][/tr]\n[tr][td]Gull[/td][td]12[/td][/tr]\n[/table]"
    ),
    # The browser's own paste is left to deal with plain text.
    "<p>No formatting</p>": "",
}


@pytest.fixture
def writer(new_tab):
    tab = new_tab(**PHONE).sign_in("grenadia").go("/forums/talk/")
    tab.follow("The tolls of the Narrows")
    return tab


def test_a_paste_keeps_its_formatting(writer):
    box = writer.page.locator("#id_text")
    assert {html: box.evaluate(PASTE, [html, "Plain"]) for html in PASTES} == PASTES
    assert box.evaluate(PASTE, ["<b>[i]BBCode[/i]</b>", "[i]BBCode[/i]"]) == ""


def test_shortcuts_a_suggested_name_and_a_table_are_posted(writer):
    box, keyboard = writer.page.locator("#id_text"), writer.page.keyboard
    box.tap()
    for shortcut, words in (("b", "Hear"), ("b", " me, "), ("i", "please"), ("i", ", @tu")):
        keyboard.press(f"Control+{shortcut}")
        keyboard.type(words)
    writer.page.get_by_role("button", name="@tusk").tap()
    expect(box).to_have_value("[b]Hear[/b] me, [i]please[/i], @tusk ")
    expect(writer.page.locator("#mentions button")).to_have_count(0)
    for name in ("Formatting", "Table"):
        writer.page.locator(".prose-field").get_by_text(name, exact=True).tap()
    keyboard.type("Ship")
    writer.press("Post")
    cells = writer.page.locator(".post").last.locator("th, td")
    expect(cells).to_have_text(["Ship", "Heading", "Cell", "Cell"])
