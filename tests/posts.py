"""What a player does with a post, by its links and forms."""

from board.models import Post


def say(player, thread, text, **fields):
    """Post without a move, and return the post."""
    page = player.get(thread)
    assert not page.submit(page.texts("#say")[0], text=text, **fields).error
    return Post.objects.filter(thread=thread.pk).latest("number")


def quoted_text(player, post):
    """What Quote puts in the text box."""
    return player.get(f"/posts/{post.pk}/").follow("Quote").typed


def quote(player, post, words, into=None, **fields):
    return say(player, into or post.thread, quoted_text(player, post) + words, **fields)


def edit_form(player, post):
    return player.get(f"/posts/{post.pk}/").follow("Edit").typed


def edit(player, post, text):
    page = player.get(f"/posts/{post.pk}/edit/").submit("Save", text=text)
    assert not page.error, page.error


def delete(player, post):
    page = player.get(f"/posts/{post.pk}/").follow("Delete").submit("Delete the")
    assert "is deleted." in page
    return page
