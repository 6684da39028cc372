"""The ways in which players speak, for text that `plain` has prepared.

Every repeat is bounded, so that reading takes time in step with a post's length.
"""

import re


def _any(*ways: str) -> re.Pattern[str]:
    return re.compile("|".join(ways))


def _words(words: str) -> str:
    """Any one of these words. An underscore is a space."""
    return rf"\b(?:{'|'.join(words.split()).replace('_', ' ')})\b"


def _few(words: str) -> str:
    """A few of these words, or none, each with a space after it."""
    return rf"(?:{_words(words)} ){{0,5}}"


NUMBER = r"(?<!\w)(?<!\d[.,/])\d{1,4}(?![.,]\d|[\w%])"
SIGNED = rf"(?:(?<![\w-])-)?{NUMBER}"
OUT_OF = r"(?: ?(?:/|of|out of|of my|of our) ?\d{1,4}| of (?:my|our))?"
DEALS = _words(
    "deal(?:s|ing)? do(?:es|se|ing)? inflict(?:s|ing)? caus(?:e|es|ing) deliver(?:s|ing)? f[oe]r"
)
DEALT = _words("dealt delt did inflicted caused")
NO_ADJECTIVE = rf"{DEALS}|{DEALT}|{_words('hp and or the an? my our your is to in no max')}"
ADJECTIVES = rf"(?: (?!{NO_ADJECTIVE})(?:[a-z]{{1,15}}(?<![^su]s)|po?i?n?ts?\.?)){{0,3}}"
FILLER = _few(r"an? another like just only total of solid whopping mere full you \w{1,12}y")
STILL = _few(
    "is are be now still at left remaining remains stands? down to currently of drops falls sits"
    " an? just only totals?"
)
LABELS_DAMAGE = _words(
    r"dealt done inflicted output total this_turn comes_to to_(?:the_)?\w{1,12} is of"
)
LINK = r"(?:[ :;=-]{0,4}|[ .]{3,16}|, (?=\d{1,3}\W{0,2}(?:$|[.,;\n])))(?:\n(?<=:\n))?"  # to a label
MINE = _words("my our its their his her me the an?")

# A sum, with words for its terms: "7 base + 2 modifier = 9", "20 - 7 = 13" or "20 > 13".
TERM = r"\d[\d,.]{0,9}(?: [a-z]{2,12}){0,3}"
SUM = _any(
    rf"(?<![\w.,])(?P<terms>{TERM}(?: ?[-+x*×/÷] ?{TERM}){{1,3}}) ?= ?(?P<total>-?\d{{1,4}})\b",
    r"(?<![\w.,])(?P<addends>\d{1,3}(?: ?\+ ?\d{1,3}){1,2})(?= damage| ?(?:$|\n|[.,|]))",
    r"(?<![\w.,])\d{1,3}(?: hp)? > (?P<after>-?\d{1,3})\b",
)
WORKING = _any(r"(?<=damage) ?\([^()\n]{0,60}\)", r"(?<=\d) ?\([^()\n]{0,20}[+x*][^()\n]{0,30}\)")

# The name of a group says what its number is. At any one place, the first way that fits wins.
FIGURES = _any(
    # Numbers that are neither, and must not be taken for one.
    rf"{_words('level lvl turn round day phase wave')} #?\d{{1,3}}\b(?! damage\b(?! ?[:=]))",
    r"\b(?:(?:base|max|maximum|starting) (?:damage|hp)|damage (?:mod|modifier|bonus|cap))"
    r" ?[:=-]? ?\+?\d{1,4}",
    rf"\+\d{{1,3}} damage|{NUMBER} (?:base|bonus|max|maximum) (?:damage|hp)",
    rf"{NUMBER} damage (?:mod|modifier|bonus|cap)\b",
    rf"\b(?:damage (?:taken|received|suffered)|incoming damage) ?[:=-]? ?(?P<taken>{NUMBER})",
    rf"\A\W{{0,3}}(?:ow{{1,5}}|ouch|oof|yikes)\W{{1,4}}(?P<felt>{NUMBER}) damage",
    # Damage
    rf"(?P<unsure>(?:{NUMBER} ?(?:or|to|-|/) ?|{_words('about around roughly')} )\d{{1,3}} damage"
    rf"|\b(?:plus|and) (?:another|an extra|a further) {NUMBER}"
    rf"|\bplus {NUMBER}(?! from| mod| for (?:my|our)))",
    rf"\bdamage(?: {LABELS_DAMAGE}){{0,2}}{LINK}"
    rf"(?P<damage_labelled>{NUMBER})(?! ?(?:hp\b(?! ?[:=]? ?\d)|or\b|[-/] ?\d))",
    rf"\bdamage to (?:the )?\w{{1,12}} is \w{{1,12}} at (?P<damage_reported>{NUMBER})",
    rf"(?P<damage>{NUMBER})(?: hp (?:worth )?of|{ADJECTIVES})[ -]damage\b"
    r"(?! (?:your|the) (?!turn|move))",
    r"\b(?:deal(?:s|ing)?|do(?:es|ing)|inflict(?:s|ing)?) (?P<damage_none>no) damage",
    rf"\byou (?:lose|take) (?P<damage_as_hp>{NUMBER})(?: hp|(?=[.,!]))",
    r"(?:(?<![\w-])-(?=\d{1,3} hp (?:to|for))|\b(?=\d{1,3} hp off))"
    r"(?P<damage_off_you>\d{1,3}) hp \w{2,4} (?:of )?your?\b",
    rf"{DEALS} {FILLER}(?P<damage_bare>{NUMBER})(?: (?:more|again|to you|points))?"
    r"(?= ?(?:$|\n|[.,!;|(]|current hp|hp ?[:=]|(?<=\d )(?:with|and|in|back|to) ))",
    rf"\b(?:deal|inflict)(?:s|ing)? (?P<unsure_deal>{NUMBER})(?![^.!?\n]{{0,40}}damage)",
    # HP
    rf"\bhp\b ?{STILL}(?:[a-z]{{2,9}}(?<=ing)|left|now)?(?:, |{LINK}){STILL}"
    rf"(?P<hp_labelled>{SIGNED})(?! damage(?! ?[:=]? ?\d)){OUT_OF}(?: hp\b(?! ?[:=]))?",
    rf"\bhp\b(?:(?!you|hp|damage|from)[^\d.!?\n]){{1,24}}?"
    rf"(?P<hp_nearby>{SIGNED})(?! ?[a-z]){OUT_OF}",
    rf"(?P<hp>{SIGNED}){OUT_OF} {_few('whole measly remaining more current')}hp\b(?! ?[:=] ?\d)",
    rf"\b(?:i'?m|we'?re|i am|we are|me|us) {_few('still now down sitting')}(?:at|on|to) "
    rf"(?P<hp_bare>{NUMBER}){OUT_OF}(?! ?[a-z/])",
    r"(?<![^\n])(?P<hp_bare_line>\d{1,3}) ?/ ?\d{1,2}[05](?![^\n])",
)
BREAK = re.compile(r"[.!?\n|]")  # a sentence ends, and with it what its words say of a figure

# Just before a figure of damage, and just after it.
TAKEN_BEFORE = _any(
    r"\b(?:i|we)(?:'ll|'ve| will| have| just)? "
    rf"{_words('takes? took taken suffer(?:ed|s)? absorb(?:ed|s)? receive[ds]? eat')}"
    rf" (?:the |that )?{FILLER}$",
    _words("(?:after|despite)_(?:taking|suffering) took having_suffered survived? shrugs?_off")
    + rf" (?:the |that )?{FILLER}$",
    r"^\W{0,3}(?:taking|ow{1,5}|ouch\w{0,2}|oof)\W{1,3}$",
    _words("yesterday's receipt_of") + " $",
    rf"^(?:(?!you|enemy|foe).){{0,80}}{_words('sustained received')} {FILLER}$",
    rf"{_words('your those that puny')} {_few('last puny measly little')}$",
    rf"\byour? (?:\w{{1,15}} ){{0,3}}{DEALT} (?:me |us )?{FILLER}$",
    rf"\b(?:me|us) (?:for|with) {FILLER}$",
    rf"(?<!\bfor )(?<!\bat )(?<!\bto )\byou (?:do|deal|call|hit (?:me )?for) {FILLER}$",
    rf"{_words('not instead_of than from')} $",
)
TAKEN_AFTER = _any(
    "^ "
    + _words(
        "taken received sustained through_m[ey] to_me to_us from_you hurts? stings? stung tickles?"
    )
)
SUPPOSED = _any(
    _words("if unless otherwise imagine when_my_special") + r"(?:(?!\b(?:but|so)\b)[^;:]){0,80}$",
    rf"(?:{_words('maybe would could should might next_(?:turn|time|round)')}|'d )"
    r"(?:(?!\b(?:but|so)\b)[^;:,]){0,80}$",
)
SUPPOSED_AFTER = _any(r"^[^,;(]{0,25}" + _words("if unless next_(?:turn|time|round) coming"))
QUALIFIED_AFTER = _any(r"^[^(]{0,60}?" + _words("if unless cap(?:ped)? minus reduced halved plus"))
ANSWERS = _any(
    _words("answers? repl(?:y|ies) returns? retaliat\\w{1,4} counters? back responds? anyway")
)
DEALING = _any(
    rf"{DEALS} {FILLER}$",
    rf"\byour? (?:\w{{1,12}} )?(?:take|suffer)s? {FILLER}$",
    rf"^\W{{0,3}}take {FILLER}$",
)

# Just before a figure of HP, and just after it.
THEIRS_BEFORE = _any(
    rf"{_words('your you enemy opponent their target')}(?:'s?)? {_few('current new remaining')}$",
    rf"{_words('you your them they he she it enemy foe opponent target')}(?:'\w{{1,2}})? "
    + _few(
        "are is re be should have has got now only just down to at on with left will ought must"
        " drops? falls? sitting last remaining an? mere like still"
    )
    + "$",
    r"\byou ?[:=] ?$",
    _words("los(?:e|es|t|ing) costs?(?:_us|_me)? of_my of_our") + " $",
)
THEIRS_AFTER = _any(r"^(?: left| remaining)? (?:for|to|on|from|off) you")
OURS = _any(_words("i im me my mine we us our ours this_nation current") + r"[^,;]{0,40}$")
MAYBE_THEIRS = _any(  # otherwise, "the realm has 9 HP" is how a player speaks of their own
    _words(
        r"your? someone he she they his her their leav\w{1,3} bring\w{0,3}"
        r" put(?:ting)?_\w{1,12}_(?:at|on)"
        r" drop\w{0,4} reduc\w{1,3} knock\w{0,3} tak(?:es?|ing) against from enemy foe"
        " both each either under over"
    )
    + r"(?:(?!\band\b)[^,;]){0,40}$",
    r"\w: ?$",
)
ALONE = _any(
    r"(?:^|[^\w\s']|\bdamage) ?"
    + _few(
        "still only just now down sitting standing holding currently at on to with and have got"
        " remaining new own actual present updated hp"
    )
    + "$"
)

# Around the word "special", within its sentence.
SPECIAL = re.compile(
    r"(?<!nothing )(?<!today's )(?<!very )\bspecial\b(?: (?:attack|atk|move))?(?! "
    + _words(
        "forces? ops operations? units? delivery agents? thanks guests? recipe occasion envoy"
        " edition report bulletin announcement broadcast correspondent offer"
    )
    + ")"
)
HELD_BACK_BEFORE = _any(
    _words(
        r"no not non without until till? before sav(?:e|es|ing?) (?:re)?charg(?:e|es|ing)"
        r" your need \w{2,6}n't cant cannot wont dont could might keep(?:ing)? towards? hold ready"
        r" prepar(?:e|es|ing) build(?:ing)? wait(?:ing)?_(?:for|on) next_(?:turn|time|round),?"
        " already that nice great good after since last_turn's"
    )
    + "'?[ -]"
    + _few("up my me our the an? using use used that big i we get have got it's its is comes to")
    + "$",
)
HELD_BACK_AFTER = _any(
    r"^(?: used| status| charge)? ?[:=?] ?(?:\w{0,2}charging|no?"
    r"|n/a|none|false|\d ?/ ?\d|-$|\d turns?)(?!\w)",
    r"^[a-z :]{0,12}\b\d{1,2}%",
    r"^(?:'s)?:? \(?"
    + _few("is are was still on in for will be ready available comes coming back needs? up used")
    + _words(
        r"not isn'?t aint (?:re)?charg(?:es|ing) cool(?:down|ing|s) cd reload(?:s|ing) next later"
        r" yet soon last_(?:turn|time|round) \d_(?:more_)?turns? almost nearly unavailable can_wait"
        " warm(?:s|ing) reserve again_for"
    ),
)
# These may speak of another turn's special attack, or of this one.
ANOTHER_TIME_BEFORE = _any(
    _words("if when once will gonna used spent wasted (?<!time_)for (?<!more_)hold(?:ing)? 'll")
    + r"[^,;:(]{0,16}$",
    _words("hop(?:e|ed|ing) want(?:ed)? wish(?:ed)? tempted plan(?:ned|ning)? tried going about")
    + r"[^,;:(]{0,16}$",
)
ANOTHER_TIME_AFTER = _any(
    r"^[^,;:(]{0,20}" + _words("not next later soon last ago yesterday was"), r"^,? but\b"
)
USED_BEFORE = _any(
    _words(
        "(?:us|activat|invok|releas|fir|execut|unloos|mak|tak|fac|exercis|authori[sz])(?:e|es|e?ing)"
        " (?:unleash|launch|deploy|unveil|summon|cast|trigger|call|play|perform)(?:e?s|ing|ed)?"
        " pop(?:s|ping)? drop(?:s|ping)? activated behold meet eat with time_f[oe]r here'?s that'?s"
        " (?:here|this|that|it)_(?:is|be|comes?|goes) it'?s holding_back do witness presents?"
    )
    + rf" (?:{MINE} )?{_few('first second third mighty big final')}$",
    r"\b(?:i|we) (?:now |hereby |finally )?[a-z]{2,12}(?<!ed) (?:my|our) $",
    r"\b(?:type|attack|move) ?[:=] ?$",
    r"\b(?:in|as) (?:an? )?(?:[\w-]{2,20} )?$",
)
USED_AFTER = _any(
    r"^(?: used)? ?[:=?] ?(?:yes|y|used|true)\b",
    "^ " + _words("time activated engaged incoming unleashed go now"),
    rf"^(?: \w{{1,15}}){{0,2}} {DEALS} {FILLER}\d",
    r"^(?: \w{1,15}){0,3} (?:deployed|activated|engaged|unleashed|launched|authori[sz]ed)$",
    r"^ is (?:finally |now )?(?:ready|charged),? (?:and|so) (?:i|we|here)\b",
)
AS_AN_ADJECTIVE = re.compile(  # of the word alone, as in "their special hats"
    "special (?=[a-z])(?!"
    + _words("attack atk move on at to for and now which that against with in right")
    + ")"
)
STANDING_BY = _any(r"^\W{0,3}(?:is |now ){0,2}(?:ready|available|charged|up|will|going)\b")
HEADING_BEFORE = _any(r"(?:^|[^\w\s'])\s?(?:my |our |the |first |second )?$")
HEADING_AFTER = _any(r"^ ?(?:$|[^\w\s'](?! ?used\b))")

# Anywhere in a post.
IN_PASSING = _any(  # it speaks of another post, which matters little in a whole attack
    _words("you_(?:wrote|said|posted) should_(?:have|read|say) typo repost(?:ing)?")
)
ABOUT_AN_ATTACK = _any(
    _words(
        "after-action final_hp correction correcting i_meant recap summary ruling example like_this"
        " something_like not_an?_(?:new_)?attack just_kidding jk hypothetical(?:ly)? format"
        " make_that"
    ),
    r"damage (?:an?|per|each|every) (?:turn|hit|round|swing|attack|go|pop|time)",
)
CHATTY = _any(
    r"\?",
    DEALT,
    r"\b(?:some|any)(?:body|one want)",
    _words(
        "was were had can will usually normally always ever never most average he she gg wow tbh"
        " folks match"
        " imo congrats level modifier math stats? issues? means war yesterday earlier remember"
        " reminder says? said think would"
    ),
)
A_LITTLE_CHATTY = _any(
    r"\b(?:i|we) (?:\w{2,12} )?\w{3,12}ed\b",
    _words("only lol lmao forces? last now still sorry"),
)
ENDS_IN_DAMAGE = _any(
    r"[a-z]\W{0,2}[.,:!~\n-] ?(?:another |that'?s )?\d{1,2} (?:points of )?damage[^\w!]{0,8}\Z"
)
EXCLAIMS = _any(
    _words(
        "o{1,4}f ow{1,5} ouch wh?oah? nice what dang yikes omg huh hm{1,4}"
        " record hit blow that_(?:was|one|hurt)"
    )
)
HP_AS_IN_AN_ATTACK = _any(
    r"current hp|\bhp ?[:=]|\b(?:my|our) [a-z ]{2,30} for \d|(?:^|[.!,|\n] ?)hp \d|\byou f[oe]r \d",
    r"damage(?s:.){0,300}?\b(?:hp|at|on)\b",
)
# A number that counts nothing, and is not the enemy's or an old one.
LOOSE_NUMBER = _any(
    rf"(?P<explained>(?:\byour?(?:'re| are)? {_few('now down should be have on at to')}"
    rf"|{_words('instead_of from than not was modifier')}\W{{1,3}}"
    r"|\bspecial.{0,20}|\bforces.{0,12})[\d,./]{1,12})",
    rf"(?<!\+){NUMBER}"
    rf"(?! ?/|[ -](?!{_words('if or now then so but i instead is total because')})[a-z])",
)
SECOND_THOUGHTS = _any(
    _words("not_sure unsure or_(?:is|was)_it might_be scratch_that ignore_(?:this|that)"),
    _words("or actually meant edit") + r"\W[^.\n\0]{0,25}?\b\d{1,3}\b(?! (?!if)[a-z])",
    r"\0[^.!?\n\0]{0,40}\b(?:so|but|really|rather) \d{1,3}\b",  # \0 stands where a figure was
)
TRACE_OF_HP = _any(r"\b(?:hp|current)\b")
# It has the shape of an attack, with a part missing.
CUT_SHORT = _any(
    r"current hp|(?<!max )\bhp ?[:=]|\d\W{1,3}hp \d",
    rf"{DEALS} \S{{1,10}} damage.{{0,60}}\bhp\b",
    _words("same_(?:attack|damage|again|as_(?:before|last)) usual_(?:amount|damage)"),
    r"\bdeal(?:s|ing)?\s{0,3}\Z|\A\W{0,3}\d{1,3}(?: damage| \d{1,3})\W{0,3}\Z",
)
