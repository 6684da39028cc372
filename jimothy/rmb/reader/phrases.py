"""The usual ways to state a move, and the words that cast doubt on one, for text from `plain`.

No list can be complete. What these miss is unclear, and a person reads it. Every repeat is
bounded, so that reading takes time in step with a post's length.
"""

import re


def _any(*ways: str) -> re.Pattern[str]:
    return re.compile("|".join(ways))


def _words(words: str) -> str:
    """Any one of these words. An underscore is a space."""
    return rf"\b(?:{'|'.join(words.split()).replace('_', ' ')})\b"


def _few(words: str) -> str:
    """A few of these words, or none, each with a space after it."""
    return rf"(?:{_words(words)} ){{0,4}}"


NUMBER = r"(?<![\w+])(?<!\d[.,/-])\d{1,4}(?![.,+-]\d|[\w%])"
OUT_OF = r"(?: ?(?:/|of|out of) ?\d{1,4})?"
DEALS = _words("deal(?:s|ing)? do(?:es|ing)? inflict(?:s|ing)? caus(?:e|es|ing) for")
STILL = _few("is are now still at on to down left remaining stands? currently just only")
SUM = re.compile(r"(?<![\w.,])(\d{1,3}) ?([-+]) ?(\d{1,3}) ?= ?(\d{1,3})\b")
SENTENCE = re.compile(r"[^.!?\n|]+(?:(?<=\d)\.\d[^.!?\n|]*)?[.!?]*")

# The name of a group says what its number is. At any one place, the first way that fits wins.
FIGURES = _any(
    rf"\b(?:i|we) (?:take|took) (?P<taken>{NUMBER})(?: damage)?(?! hp)",
    rf"\bdamage taken ?[:=] ?(?P<taken_labelled>{NUMBER})",
    rf"\b(?:you|your hp|your(?= at))(?:'re| are)? {_few('should be have has')}"
    rf"{STILL}(?<!you )(?P<theirs>{NUMBER})(?! damage){OUT_OF}(?: hp)?",
    rf"\b(?:you|your|enemy)(?: current)? hp ?[:=] ?(?P<theirs_labelled>{NUMBER}){OUT_OF}",
    rf"\bdamage(?: dealt| inflicted| done)? ?[:=] ?(?P<damage_labelled>{NUMBER})",
    rf"(?P<damage>{NUMBER})(?: more)?(?: points?| pts)?(?: of)?"
    rf"(?: (?!{DEALS})[a-z]{{3,12}}(?<!s))?? damage\b(?! ?[:=] ?\d)",
    rf"\bdamage (?:- |is )?(?P<damage_after>{NUMBER})(?! ?[a-z])",
    rf"(?:{DEALS}|\byou (?:takes?|loses?)|\battack ?:) (?P<damage_bare>{NUMBER})"
    r"(?: hp| again)?(?! ?(?!back|in return)[a-z/+])",
    rf"\bhp(?: left| remaining)? ?[:=] ?(?:\d{{1,3}} > )?(?P<hp_labelled>{NUMBER}){OUT_OF}",
    rf"\bhp (?:- )?{STILL}(?P<hp_after>{NUMBER})(?! damage){OUT_OF}",
    rf"(?<!-)(?P<hp>{NUMBER}){OUT_OF} hp\b(?! ?[:=] ?\d)",
    rf"\b(?:i'?m|we'?re|i am|we are|i have|we have) {STILL}"
    rf"(?P<hp_bare>{NUMBER}){OUT_OF}(?! ?[a-z/])",
    rf"(?P<hp_out_of>{NUMBER}) ?/ ?\d{{1,2}}[05]\b",
    # A number may be either, unless it counts something, as in "500 archers" and "turn 3".
    rf"{_words('turn round day wave')} #?(?P<counted>{NUMBER})(?! damage)",
    rf"(?P<loose>{NUMBER})(?![ -](?!{_words('or to if now then so but and i is left')})[a-z])",
)
DEALING = _any(rf"{DEALS} {_few('an? another just only you')}$")
ENDS_WITH_ITS_DAMAGE = _any(rf"{DEALS}(?<!for) \d{{1,4}} damage[^?\d]{{0,30}}\Z")
AS_IN_AN_ATTACK = _any(r"current hp|\bhp ?[:=]")
OURS = _any(_words("i im me my we us our current") + r"[^,;]{0,30}$", rf"(?:^|[^\w\s']) ?{STILL}$")
NOT_OURS = _any(_words(r"your? someone they their enemy los\w{1,3} max of") + r"[a-z' ]{0,12}$")

# In the sentence with the damage, these suggest that it is about another attack.
ANOTHER_BLOW = _any(
    r"\?|\d ?= ?\d|'d\b",
    r"\b(?:your|that|those|not|about|around|or|to|than|after|me for|us for) \d",
    r"\byou (?:do|deal|hit)\b|\bfor (?:me|us)\b",
    r"damage (?:an?|per|each|every|to me|to us|from you)\b",
    _words("if unless would could might maybe took taking plus cap next_(?:turn|time|round|war)"),
)
# Anywhere in a post. The first matters only if it has no "HP:" or "Current HP", as an attack has.
CHATTY = _any(
    r"'ll\b",
    _words(
        "when should can will last_(?:war|time|turn) was were had did that'?s only usually average"
        " ouch oof ow hurts? wow said says? how what why gg good_luck stats? level modifier"
    ),
)
ABOUT_AN_ATTACK = _any(
    _words(
        r"correct\w{0,3} meant? edit actually typo recap summary ruling example format final_hp"
        r" kidding jk hypothetical\w{0,2} ignore scratch not_an?_(?:new_)?attack something_like"
    )
)
OUR_RULING = _any(r"\Aruling: (?s:.*)\nchecked at ?\Z")
MAY_BE_AN_ATTACK = _any(r"\d", _words("damage hp deal same"))

SPECIAL = re.compile(
    r"(?<!nothing )(?<!today's )\bspecial\b(?! (?:forces?|ops|operations?|delivery|report)\b)"
)
SPECIAL_USED = _any(r"\bspecial attack\b", r"(?:^|[(\[]|\b(?:my|our|type:) )special ?(?:[!.)\]]|$)")
SPECIAL_NOT_USED = _any(
    r"\b(?:no|saving (?:my|our|the)|without (?:my|our|the)) special\b",
    r"\bspecial(?: attack)?:? (?:is )?(?:still |ready )?"
    + _words(r"not|no|isn'?t|(?:re)?charg(?:es|ing)|on_cooldown|in_\d|next_turn"),
)
ANOTHER_SPECIAL = _any(
    r"\?|n't\b|'ll\b|attack ?[:=] ?[\d-]|\byou\b.*special",
    _words(
        r"no not non never cannot cant dont wont your have had if when while until but next"
        r" last later soon yet after before will need\w? hop\w{1,3} wish sav\w{1,3} hold\w{0,3}"
        r" used ready \w{0,2}available prepar\w{1,3}"
        r" \w{0,2}charg\w{1,3} cool\w{0,4} wait\w{0,3} turns? keep\w{0,3} was n/a"
    ),
)

COURTESY = _words("gg good_game well_(?:played|fought) you_win congrat\\w{1,8} thanks you sorry")
OPENING = (
    rf"\A\W{{0,6}}(?:(?:{COURTESY}|{_words('ok(?:ay)? fine yeah well enough')})\W{{1,4}}){{0,3}}"
)
FORMALLY = _few("hereby formally officially now unconditionally")
SURRENDERS = _any(
    rf"{OPENING}(?:i|we) {FORMALLY}(?:surrenders?|gives? up|concedes?|yields?)"
    rf"(?: unconditionally| (?:the|this) war| to you)?(?:\W{{1,4}}{COURTESY}){{0,4}}[^\w?]{{0,6}}\Z"
)
MAKES_PEACE = _any(
    rf"{OPENING}(?:i|we) {FORMALLY}(?:offers?|proposes?|accepts?|agrees? to) "
    rf"{_few('you an? the your offer of')}(?:peace|truce|draw)"
    rf"(?:\W{{1,4}}{COURTESY}){{0,4}}[^\w?]{{0,6}}\Z"
)
MAY_GIVE_UP = _any(
    _words(
        r"surr?end\w{0,6} giv\w{1,3}_(?:up|in) conced\w{1,3} yield\w{0,3} forfeit\w{0,3} resign\w*"
        r" capitulat\w{1,3} white_flag towel quit\w{0,4} gg good_game uncle mercy defeat\w{0,2}"
        r" you(?:'ve|_have)?_w[io]n (?:win|war|victory)(?:'s|_is)_yours take_the_win i_los[et]"
        r" (?:i'?m|we'?re|i_am|we_are)_(?:out|done|beaten) lays?_down withdraw\w? retreats?"
        r" tap\w{0,4}_out no_winner end_th(?:is|e)_war accept\w{0,2}"
        r" peace truce draw tie cease-?_?fire armistice treaty call_it stand_down"
    ),
    "🏳",
)
