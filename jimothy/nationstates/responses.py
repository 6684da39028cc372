"""Reads the API's XML."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal

import ftfy
from lxml import etree

from board.referee import Refusal
from jimothy.nationstates import names

DEFENSE_FORCES_SCALE = 46
MODERATING = frozenset("XBC")  # authority codes: executive, border control, communications
OPEN = ("", "closing")  # embassy types
SHOWN, SUPPRESSED = "0", "1"  # post statuses. With any other, the text is a placeholder
WHOLE = re.compile(r"[0-9]{1,10}")
SCORE = re.compile(r"-?[0-9]{1,7}(\.[0-9]+)?")
ENTITY = re.compile(rb"<!\[CDATA\[.*?]]>|&(?!(?:amp|lt|gt|quot|apos);|#)", re.DOTALL)


class Unavailable(Refusal):
    """NationStates gave no usable answer. A later call may succeed."""


class Silent(Unavailable):
    """The request timed out or failed in transit, and may have been acted on."""


class NotFound(Unavailable):
    """NationStates can restore a nation, so this is never a reason to delete one."""


@dataclass(frozen=True)
class NationFacts:
    full_name: str
    region: str
    flag_url: str
    dbid: str
    defense_forces: Decimal | None
    verified: bool


@dataclass(frozen=True)
class RegionFacts:
    officers: set[str]  # IDs of all who hold an office, with the governor and the Delegate
    moderators: set[str]  # IDs of the officers whose authority covers the RMB
    embassies: list[str]  # names of the regions whose embassies are open


@dataclass(frozen=True)
class Message:
    """A post on an RMB. A pasted one may have no ID and no time."""

    nation: str  # an ID
    text: str
    id: int | None = None
    at: datetime | None = None
    edited_at: datetime | None = None
    is_taken_down: bool = False  # a suppressed one still has its text


def nation(body: bytes) -> NationFacts:
    root = _root(body, "NATION")
    score = _text(root, f"CENSUS/SCALE[@id='{DEFENSE_FORCES_SCALE}']/SCORE")
    return NationFacts(
        full_name=_text(root, "FULLNAME"),
        region=_text(root, "REGION"),
        flag_url=_text(root, "FLAG"),
        dbid=_text(root, "DBID"),
        defense_forces=Decimal(score) if SCORE.fullmatch(score) else None,
        verified=_text(root, "VERIFY") == "1",
    )


def region(body: bytes) -> RegionFacts:
    root = _root(body, "REGION")
    if root.find("OFFICERS") is None or root.find("EMBASSIES") is None:
        raise Unavailable("NationStates left the officers or the embassies out of its answer.")
    offices = [
        (_text(root, "GOVERNOR"), None),
        (_text(root, "DELEGATE"), root.findtext("DELEGATEAUTH")),
        *((_text(o, "NATION"), o.findtext("AUTHORITY")) for o in root.iterfind("OFFICERS/OFFICER")),
    ]
    held = [(names.to_id(name), powers) for name, powers in offices if name not in ("", "0")]
    embassies = (it for it in root.iterfind("EMBASSIES/EMBASSY") if it.get("type", "") in OPEN)
    return RegionFacts(
        officers={each for each, _ in held},
        moderators={each for each, powers in held if powers is None or MODERATING & set(powers)},
        embassies=[name for each in embassies if names.is_valid(name := _text(each, "."))],
    )


def dispatch(body: bytes) -> str:
    text = _text(_root(body, "WORLD"), "DISPATCH/TEXT")
    if not text:
        raise NotFound("NationStates has no such dispatch.")
    return text


def messages(body: bytes) -> list[Message]:
    """Oldest first."""
    rmb = _root(body, "REGION").find("MESSAGES")
    if rmb is None:
        raise Unavailable("NationStates left the messages out of its answer.")
    return sorted(map(_message, rmb.iterfind("POST")), key=lambda each: each.id or 0)


def _message(post: etree._Element) -> Message:
    number, at, edited = post.get("id", ""), _text(post, "TIMESTAMP"), _text(post, "EDITED")
    if not (WHOLE.fullmatch(number) and WHOLE.fullmatch(at)):
        raise Unavailable("A post in the answer from NationStates has no id or no time.")
    status = _text(post, "STATUS") or SHOWN
    return Message(
        nation=names.to_id(_text(post, "NATION"))[:40],
        text=_text(post, "MESSAGE") if status in (SHOWN, SUPPRESSED) else "",
        id=int(number),
        at=datetime.fromtimestamp(int(at), UTC),
        edited_at=datetime.fromtimestamp(int(edited), UTC) if WHOLE.fullmatch(edited) else None,
        is_taken_down=status != SHOWN,
    )


def _root(body: bytes, tag: str) -> etree._Element:
    """The recovering parser would also accept a reply cut short, so its end is checked first."""
    if not body.rstrip().endswith(f"</{tag}>".encode()):
        raise Unavailable("The answer from NationStates was empty or cut short.")
    # Escape HTML entities such as &eacute;, which the XML parser would drop before ftfy saw them.
    text = ftfy.guess_bytes(ENTITY.sub(lambda m: b"&amp;" if m[0] == b"&" else m[0], body))[0]
    parser = etree.XMLParser(recover=True, resolve_entities=False, encoding="utf-8")
    root = etree.fromstring(text.encode(), parser)
    if root is None or root.tag != tag:
        raise Unavailable("The answer from NationStates could not be read.")
    return root


def _text(element: etree._Element, path: str) -> str:
    text = element.findtext(path) or ""
    return ftfy.fix_text(text, unescape_html=True, uncurl_quotes=False).strip()
