"""A quotation follows the post that it quotes, and no other."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from board.images import post_images
from board.markup import quotations as markup_quotations
from board.markup import render
from board.models import Forum, Post, Ruling
from board.threads import posting, quotations
from broadside.pages.delete_account import delete_account
from tests.board.steps import make_post
from tests.factories import fresh, picture, preview_ruling, rule
from tests.posts import delete, edit, edit_form, quote, quoted_text, say

ADDRESS = "She lives at 12 Acacia Avenue."
HIDDEN = "A moderator has hidden this text."


@pytest.fixture
def elsewhere(outsider):
    talk = Forum.objects.get(slug="talk")
    return posting.start_thread(player=outsider.user, forum=talk, title="Other", text="Hi.").thread


@pytest.fixture
def source(thread, tusk):
    return make_post(tusk, thread, f"Good morning. {ADDRESS}")


@pytest.fixture
def answer(request, source, grenadia):
    """It quotes `source` from another thread, unless a test names the thread."""
    thread = request.getfixturevalue(getattr(request, "param", "elsewhere"))
    return make_post(grenadia, thread, f"{quotations.quote(source)}How rude.")


in_either_thread = pytest.mark.parametrize("answer", ["thread", "elsewhere"], indirect=True)


def where_found(words, answer, grenadia, visitor):
    """For each page that gives the quoting post's text, whether it has the words."""
    searched = visitor.get("/search/", {"q": words, "by": "grenadia"})
    return {
        words in visitor.get(f"/posts/{answer.pk}/"),
        words in grenadia.get(f"/posts/{answer.pk}/edit/").typed,
        words
        in grenadia.get(answer.thread.get_absolute_url() + answer.composer_query("quote")).typed,
        words in grenadia.get("/accounts/export/").html,
        bool(searched.select("#results a")),
    }


def test_quote_writes_the_posts_number(source, grenadia):
    assert quoted_text(grenadia, source) == f"[quote=tusk;{source.pk}]{source.text}[/quote]\n"


@in_either_thread
def test_a_quotation_goes_and_returns_with_a_hidden_post(
    source, answer, grenadia, officer, visitor
):
    assert where_found("Acacia", answer, grenadia, visitor) == {True}
    page = preview_ruling(officer, source, "Hide")
    assert "hidden quotation" in page
    page.submit("Confirm")
    assert where_found("Acacia", answer, grenadia, visitor) == {False}
    assert where_found("rude", answer, grenadia, visitor) == {True}

    edit(grenadia, answer, edit_form(grenadia, answer).replace("How rude", "So rude"))
    assert where_found("Acacia", answer, grenadia, visitor) == {False}
    rule(officer, source, "Hide or restore")
    assert where_found("Acacia", answer, grenadia, visitor) == {True}
    assert "So rude." in visitor.get(answer)


def test_hiding_a_post_hides_no_other_with_the_same_words(
    thread, tusk, grenadia, outsider, officer
):
    dues = make_post(tusk, thread, "At the end of the day the dues must be paid.")
    answer = quote(grenadia, dues, "Agreed.")
    retyped = make_post(
        grenadia, thread, "[quote=outsider]At the end of the day you stink[/quote]Hm."
    )
    rule(officer, make_post(outsider, thread, "At the end of the day you stink."), "Hide")
    assert [fresh(each).html for each in (answer, retyped)] == [answer.html, retyped.html]


def test_a_hidden_post_stays_hidden_when_its_author_leaves(
    source, answer, tusk, grenadia, officer, visitor
):
    rule(officer, source, "Hide")
    delete_account(player=tusk.user, erase_talk=True)
    edit(grenadia, answer, f"{edit_form(grenadia, answer)} Truly.")
    assert where_found("Acacia", answer, grenadia, visitor) == {False}


def test_a_quotation_goes_and_returns_with_a_hidden_thread(
    thread, elsewhere, source, grenadia, officer, governor, visitor
):
    answer = quote(grenadia, source, "How rude.", into=elsewhere)
    rule(officer, thread, "Hide or restore the thread")
    assert where_found("Acacia", answer, grenadia, visitor) == {False}
    rule(governor, Ruling.objects.get(), "Overturn it")
    assert where_found("Acacia", answer, grenadia, visitor) == {True}


@in_either_thread
def test_a_quotation_goes_for_good_with_a_deleted_post(source, answer, tusk, grenadia, visitor):
    edit(grenadia, answer, f"{answer.text} Truly.")
    delete(tusk, source)
    assert where_found("Acacia", answer, grenadia, visitor) == {False}
    assert "This text has been deleted.How rude. Truly." in visitor.get(answer)


def test_words_that_are_edited_out_go_from_a_quotation(source, answer, tusk, grenadia, visitor):
    edit(tusk, source, "Good morning. She is well.")
    assert where_found("Acacia", answer, grenadia, visitor) == {False}
    assert "Good morning. She […].How rude." in visitor.get(answer)


def test_an_edit_that_only_adds_words_changes_no_quotation(source, answer, tusk):
    edit(tusk, source, f"{source.text} Or so I hear.")
    assert fresh(answer).html == answer.html


def test_a_link_or_a_picture_that_is_edited_out_goes_from_a_quotation(
    thread, tusk, grenadia, visitor
):
    art = post_images.add(player=tusk.user, picture=picture(), alt="My house")
    source = make_post(
        tusk,
        thread,
        f"See {art.tag} and then also read [url=https://example.org/acacia]this[/url].",
    )
    answer = quote(grenadia, source, "Nice.")
    assert len(visitor.get(f"/posts/{answer.pk}/").select("blockquote a")) == 2
    edit(tusk, source, "See nothing and then also read this.")
    page = visitor.get(f"/posts/{answer.pk}/")
    assert (page.texts("blockquote"), page.select("blockquote a")) == (
        ["Quoting tuskSee […] and then also read […]."],
        [],
    )


@pytest.mark.parametrize(
    ("before", "after", "quoted", "left"),
    [
        (
            "I will not pay the dues.",
            "I will pay the dues.",
            "I will not pay the dues. [b]Then you will not vote.[/b]",
            "I will […] pay the dues. [b]Then you will not vote.[/b]",
        ),
        (
            "Ann lives at 12 Acacia Avenue now.",
            "Ann is well. The 12 of us meet by the acacia on the avenue at noon.",
            "Ann lives at 12 Acacia Avenue now.",
            "Ann […].",
        ),
        ("Ring her on 555 0142 tonight.", "Ring her tonight.", "555 0142", "[…]"),
        ("On Tusday, teh maps.", "On Tuesday, the maps.", "Tusday, teh", "Tusday, teh"),
        ("Ring 0142 now.", "Ring 0143 now.", "Ring 0142 now.", "Ring […] now."),
        ("One two three.", "One big two small three.", "One two three.", "One two three."),
    ],
)
def test_only_what_was_edited_out_goes(before, after, quoted, left, thread, tusk, grenadia):
    source = make_post(tusk, thread, before)
    answer = make_post(grenadia, thread, f"[quote=tusk;{source.pk}]{quoted}[/quote]")
    edit(tusk, source, after)
    assert fresh(answer).text == f"[quote=tusk;{source.pk}]{left}[/quote]"


def test_an_answer_inside_the_quotation_outlives_the_post(source, thread, tusk, grenadia, visitor):
    text = quoted_text(grenadia, source).replace("morning.", "morning. [b]Is it, though?[/b]")
    answer = say(grenadia, thread, text)
    delete(tusk, source)
    assert where_found("Acacia", answer, grenadia, visitor) == {False}
    assert where_found("though", answer, grenadia, visitor) == {True}


def test_guesses_do_not_show_what_was_edited_out(thread, tusk, grenadia):
    source = make_post(tusk, thread, "Ring 0142")
    edit(tusk, source, "Ring me")
    guesses = "".join(f"[quote=tusk;{source.pk}]014{last}[/quote]" for last in range(5))
    answer = say(grenadia, thread, guesses)
    edit(grenadia, answer, f"{guesses}Well?")
    assert fresh(answer).text == f"{guesses}Well?"


def test_a_quotation_of_a_post_deleted_meanwhile_is_refused_with_its_text(
    thread, source, tusk, grenadia
):
    text = f"{quoted_text(grenadia, source)}How rude."
    delete(tusk, source)
    page = grenadia.get(thread).submit("Post", text=text)
    assert ("has been deleted" in page.error, page.typed) == (True, text)


def test_a_short_removed_number_is_not_found_across_a_list(thread, tusk, grenadia, officer):
    rule(officer, make_post(tusk, thread, "Flat 12 is hers."), "Remove words", other_words="12")
    assert say(grenadia, thread, "Rounds 1, 2 and 3.")


def test_a_deleted_players_name_goes_from_quotations_at_any_depth(source, tusk, grenadia):
    post = source
    for player in (grenadia, tusk, grenadia):
        post = quote(player, post, "So.")
    delete_account(player=tusk.user, erase_talk=False)
    assert ("tusk" in fresh(post).text, fresh(post).text.count("grenadia")) == (False, 1)


@pytest.mark.parametrize("change", ["edit", "hide"])
def test_a_quotation_begun_before_the_change_follows_it_too(
    change, thread, source, tusk, grenadia, officer, visitor
):
    draft = quoted_text(grenadia, source)
    if change == "edit":
        edit(tusk, source, "Good morning.")
    else:
        rule(officer, source, "Hide")
    answer = say(grenadia, thread, f"{draft}How rude.")
    assert where_found("Acacia", answer, grenadia, visitor) == {False}
    assert where_found("rude", answer, grenadia, visitor) == {True}


def test_a_quotation_inside_a_quotation_follows_its_own_post(source, answer, outsider, officer):
    outer = quote(outsider, answer, "Well said.")
    rule(officer, source, "Hide")
    assert outsider.get(f"/posts/{outer.pk}/").texts(".prose") == [
        f"Quoting grenadiaQuoting tusk{HIDDEN}How rude.Well said."
    ]


def test_removed_words_go_from_a_quotation_and_return(
    source, answer, grenadia, officer, governor, visitor
):
    rule(officer, source, "Remove words", other_words="Acacia Avenue")
    assert where_found("Acacia", answer, grenadia, visitor) == {False}
    rule(governor, Ruling.objects.get(), "Overturn it")
    assert where_found("Acacia", answer, grenadia, visitor) == {True}


def test_removing_a_number_breaks_no_link(thread, tusk, grenadia, officer):
    source = make_post(tusk, thread, "Soon.")
    edit(tusk, source, f"Flat {source.pk} is hers.")
    answer = quote(grenadia, source, "No.")
    rule(officer, source, "Remove words", other_words=str(source.pk))
    assert list(fresh(answer).quoted_posts.all()) == [source]


def test_removed_words_cannot_be_put_back(thread, elsewhere, tusk, officer):
    post = make_post(tusk, thread, "Ring her on 555-0100 tonight.")
    rule(officer, post, "Remove words", other_words="555-0100")
    forms = {"Save": tusk.get(f"/posts/{post.pk}/edit/"), "Post": tusk.get(elsewhere)}
    for again in ("555-0100", "555 0100", "5550100", "[b]555[/b].0100"):
        for button, form in forms.items():
            page = form.submit(button, text=(text := f"Ring her on {again}."))
            assert "A moderator has removed “555" in page.error
            assert page.typed == text
    assert say(tusk, thread, "Ring me on 555-01009.")


def test_lore_that_quotes_a_post_follows_it(source, tusk_reach, tusk, officer, visitor):
    tusk.get(tusk_reach).follow("Edit").submit("Save", text=quoted_text(tusk, source))
    assert ADDRESS in visitor.get(tusk_reach)
    rule(officer, source, "Hide")
    assert visitor.get(tusk_reach).texts(".lore") == [f"Quoting tusk{HIDDEN}"]


def test_a_quotation_with_no_end_is_refused_with_the_text_kept(thread, source, grenadia):
    text = quoted_text(grenadia, source).replace("[/quote]", " My answer.").strip()
    page = grenadia.get(thread).submit("Post", text=text)
    assert ("has no end" in page.error, page.typed) == (True, text)


def test_a_pasted_quotation_from_nationstates_is_only_text(thread, tusk):
    post = say(tusk, thread, "[quote=grenadia;51234567]Hail.[/quote]Hail back.")
    assert ("Hail." in post.html, post.quoted_posts.count()) == (True, 0)


def test_only_so_many_posts_are_quoted_at_once(thread, source, tusk, monkeypatch):
    monkeypatch.setattr(quotations, "MOST_QUOTED", 1)
    text = "".join(quoted_text(tusk, each) for each in thread.posts.all())
    assert "at most 1 others" in tusk.get(thread).submit("Post", text=text).error


def test_an_open_code_tag_does_not_swallow_the_reply(thread, tusk, grenadia):
    answer = quote(grenadia, say(tusk, thread, "My sum: [code]2+2"), "Four.")
    assert answer.html.endswith("2+2</code></pre></blockquote>Four.")


TAGS = [f"[{end}{name}]" for end in ("", "/") for name in ("quote", "code", "spoiler", "b", "list")]


@given(st.lists(st.sampled_from([*TAGS, "[table]", "[img]", "[url]", "x", "\n"]), max_size=6))
def test_a_quotation_holds_all_of_its_post_and_none_of_the_reply(pieces):
    quotation = quotations.quote(Post(pk=7, text="".join([*pieces, "end"])))
    assert str(markup_quotations.find(quotation)[0]) == quotation.strip()
    assert render(f"{quotation}Reply.").endswith("</blockquote>Reply.")
