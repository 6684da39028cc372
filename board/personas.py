"""Posting as a nation or a character.

A post stores only the sheet's key. The name and the avatar are looked up when it is rendered.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from django.core.cache import caches
from django.db.models import Model, Q, QuerySet, Value
from django.urls import reverse

from accounts.models import User
from board import access
from board.images import default_avatars
from board.models import Forum, Post
from board.referee import NotAllowed


class Kind(NamedTuple):
    model: type[Model]
    avatar: str
    able_to_talk: QuerySet[Any, Any]  # each one's name, id and kind


class Persona(NamedTuple):
    name: str
    url: str
    avatar: str
    avatar_kind: str


NARRATOR = "narrator"  # the only persona key that names no sheet
InForum = Callable[[User, Forum], Iterable[tuple[str, int]]]  # each sheet's name and id

_kinds: dict[str, Kind] = {}
_in_forums: dict[str, tuple[InForum, Callable[[Post], None]]] = {}


def register(model: type[Model], *, avatar: str, **may_talk: object) -> None:
    """A sheet has a `name`, an `owner`, a `picture_id` and a page."""
    code, able = str(model._meta.model_name), model._default_manager.filter(**may_talk)
    _kinds[code] = Kind(model, avatar, able.order_by().values_list("name", "pk", Value(code)))


def register_in_forums(
    model: type[Model], sheets_of: InForum, on_talk: Callable[[Post], None]
) -> None:
    """Registers the personas of campaigns, which allow only their own sheets."""
    _in_forums[str(model._meta.model_name)] = sheets_of, on_talk


def after_talk(post: Post) -> None:
    """Runs the games' hooks for a new post in a campaign. A hook may refuse the post."""
    for _, on_talk in _in_forums.values():
        on_talk(post)


def key_of(sheet: Model) -> str:
    return f"{sheet._meta.model_name}:{sheet.pk}"


def _owned(player: User) -> Iterable[tuple[str, int, str]]:
    first, *others = (kind.able_to_talk.filter(owner=player.pk) for kind in _kinds.values())
    return first.union(*others, all=True)


def of_player(player: User, forum: Forum | None = None) -> dict[str, str]:
    """The names of the personas that the player may use, by key."""
    if not (forum and forum.has_members):
        return {f"{code}:{pk}": name for name, pk, code in sorted(_owned(player))}
    narrating = {NARRATOR: "Narrator"} if forum.is_narrated_by(player) else {}
    return narrating | {
        f"{code}:{pk}": name
        for code, (sheets_of, _) in _in_forums.items()
        for name, pk in sheets_of(player, forum)
    }


def offered_to(player: User, forum: Forum) -> dict[str, str]:
    """`of_player`, cached. Any change to a player's sheets expires their tasks, and so the key."""
    if forum.has_members or player.tasks_expire_at is None:
        return of_player(player, forum)
    key = f"personas:{player.pk}:{player.tasks_expire_at.timestamp()}"
    return caches["template_fragments"].get_or_set(key, lambda: of_player(player), 60) or {}


def check_own(player: User, key: str, forum: Forum | None = None) -> None:
    if key and key not in of_player(player, forum):
        raise NotAllowed(
            "You can post only as a nation or a character of your own that still plays."
        )


def by_key(keys: Iterable[str]) -> dict[str, Persona]:
    """The personas for these keys. A deleted sheet has none, so its posts show their player."""
    found, parts = {}, [key.partition(":") for key in keys]
    if (NARRATOR, "", "") in parts:
        found[NARRATOR] = Persona("Narrator", "", reverse("avatar", args=["book", 0]), "book")
    for code, kind in _kinds.items():
        if ids := {pk for its_code, _, pk in parts if its_code == code}:
            sheets: Iterable[Any] = kind.model._default_manager.filter(pk__in=ids)
            for each in sheets:
                avatar = default_avatars.of(kind.avatar, each)
                url = each.get_absolute_url()
                found[key_of(each)] = Persona(each.name, url, avatar, kind.avatar)
    return found


def of_seat(post: Post) -> Persona | None:
    if (seat := post.seat) is None:
        return None
    game = post.thread.fight.game
    kinds = (it.avatar for it in _kinds.values() if it.model._meta.app_label == game)
    kind = next(kinds, "portrait")
    avatar = default_avatars.of(kind, seat)
    return Persona(seat.name, seat.sheet_url, avatar, kind)


def speaker_of(post: Post) -> str:
    persona = by_key([post.persona]).get(post.persona)
    return persona.name if persona else str(post.seat or post.author or "the referee")


def names_used_in(posts: QuerySet[Post]) -> set[tuple[str, str]]:
    """Each author's username, paired with the name of each sheet that they posted as."""
    rows = set(posts.values_list("author__username", "seat__name", "persona").distinct())
    names = {key: persona.name for key, persona in by_key(key for *_, key in rows).items()}
    return {(author, names.get(key) or seat or author) for author, seat, key in rows if author}


def every() -> Iterator[tuple[str, int, str]]:
    """Each sheet's name, its owner's id and its key."""
    for code, kind in _kinds.items():
        for name, owner, pk in kind.model._default_manager.values_list("name", "owner", "pk"):
            yield name, owner, f"{code}:{pk}"


def threads_with(sheet: Any) -> Q:
    """A filter for the threads that show the sheet: its fights, its posts' and its campaign's."""
    talked = Post.objects.filter(persona=key_of(sheet)).exclude(persona="")
    shown = Q(pk__in=sheet.seats.values("fight")) | Q(pk__in=talked.values("thread"))
    return shown | Q(forum=forum_id) if (forum_id := access.forum_id_of(sheet)) else shown
