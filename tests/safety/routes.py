"""Every route, with the roles that may read it, the roles that may write, and valid form data."""

import re

FORM = "application/x-www-form-urlencoded"
STAMP = re.compile(r'name="stamp" value="(\w+)">Confirm')  # of a page that asks first

ALL = {"visitor", "outsider", "owner", "officer"}
MEMBERS, VISITOR, OWNER, NOBODY = ALL - {"visitor"}, {"visitor"}, {"owner"}, set()

TEXT = {"text": "Some words."}
BUILD = {"name": "Newt", "species": "other-species", "body_type": "other-body-type"}
BUILD |= {"mind": 10, "body": 10, "soul": 10, "integrity": 4}
NEW_PASSWORD = dict.fromkeys(["password1", "password2"], "the second long walk")
PASSWORD = "{password}"
SIDES = {"one_side": "Tusk Reach", "other_side": "Elsewhere"}
NATION, SHEET = "/jimothy/nations/tusk_reach", "/gank/characters/{character}"

# The owner narrates this one, only members can read. The other, which calls for players, is public.
CAMPAIGN, PUBLIC_CAMPAIGN = "/gank/campaigns/{campaign}", "/gank/campaigns/{calling}"
CAMPAIGN_READERS, HANDOUT = OWNER | {"officer"}, "/gank/handouts/{handout}"
CAST = {"name": "Newt", "mind": 1, "body": 1, "soul": 1}
CAST |= {"natural_integrity": 1, "natural_skill_points": 0}
OWN_ITEM = {"name": "Oar", "description": "Long."}
OWN_ITEM |= {"effects-TOTAL_FORMS": 0, "effects-INITIAL_FORMS": 0}
POWER = {"name": "Oar", "description": "Long.", "kind": "item", "does": "bonus", "when": "always"}
POWER |= dict.fromkeys(["price", "amount", "targets", "skill_cost", "turns", "state_amount"], 1)
POWER |= dict.fromkeys(["pay_from", "ability", "against", "state_ability"], "body")
POWER |= {"allows": "all"}

CUP, OFFICER = "/tournaments/{tournament}", {"officer"}
TERMS = {
    "name": "New",
    "kind": "league",
    "starts_at": "{next_week}",
    "turn_hours": 9,
    "days_a_fight": 9,
}
SEASON = {"name": "New", "first_day": "2001-01-01", "last_day": "2001-02-01"}

PUBLIC = f"""
    /gank/campaigns/ {PUBLIC_CAMPAIGN}/ {PUBLIC_CAMPAIGN}/chronicle/
    /tournaments/ {CUP}/ {CUP}/embed/ {CUP}/standings.json {CUP}/standings.png {CUP}/standings.txt
    /seasons/{{season}}/
    /faces/flag/7.png /threads/{{war}}/faces.png
    /faces/flag/7.svg /pictures/{{art}}.webp /pictures/{{art}}/small.webp /threads/{{war}}/story/
    /pages/about/ /pages/privacy/ /robots.txt /favicon.ico /icons/maskable.png /theme.css
    /jimothy/join/ /jimothy/regions/jimothy/news/ /jimothy/regions/jimothy/news.txt
    /seasons/{{season}}/news/ /seasons/{{season}}/news.txt
    /accounts/discord/login/cancelled/
    /help/ /help/writing/ /manifest.webmanifest /service-worker.js /offline/
    /drafts/token.json /rulings/{{ruling}}/
    / /healthz /search/ /rulings/ /rules/jimothy/ /rules/gank/ /jimothy/ /gank/ /players/{{owner}}/
    /forums/talk/ /forums/talk/feed.atom /pictures/{{picture}}.webp /posts/{{post}}/
    /threads/{{war}}/chart/ /threads/{{war}}/feed.atom /threads/{{war}}/steps/
    /threads/{{war}}/record.json /threads/{{war}}/stream/ /threads/{{war}}/updates/
    {NATION}/ {NATION}/embed/ {NATION}/card.png {NATION}/stat-block.txt {NATION}/stat-block.json
    /jimothy/laboratory/
    /jimothy/audit/ /jimothy/regions/jimothy/ladder.png /jimothy/regions/jimothy/ladder.txt
    /jimothy/regions/jimothy/ /jimothy/regions/jimothy/embed/ {SHEET}/ {SHEET}/embed/
    /oembed?url=http://127.0.0.1:8000{NATION}/
    /accounts/inactive/ /accounts/confirm-email/ /accounts/confirm-email/wrong/
    /accounts/password/reset/ /accounts/password/reset/done/ /accounts/password/reset/key/done/
    /accounts/password/reset/key/1-wrong/
"""
FOR_MEMBERS = """
    /mentions.json?q=o&thread={war} /players/ /accounts/held/ /accounts/discord/
    /inbox/ /accounts/export/ /accounts/logout/ /accounts/reauthenticate/ /accounts/2fa/
"""
# Routes for the governor only, for a feature that is off, or for a later step of a process.
CLOSED = f"""
    /jimothy/roster/links.csv /jimothy/regions/jimothy/follow/ /jimothy/laboratory/adopt/
    /jimothy/roster/ /setup/ /setup/wrong/ /jimothy/sync/ /jimothy/verify/ {NATION}/refresh/
    /accounts/devices/ /accounts/devices/1/remove/ /invitations/wrong/ /accounts/discord/pings/
    /accounts/discord/login/ /accounts/discord/login/callback/ /accounts/discord/login/error/
    /accounts/discord/signup/ /admin/health/ /admin/backups/daily-20270101-000000.backup/
    /preview/ /threads/{{war}}/composer/ /threads/{{war}}/read/
    /accounts/password/set/ /accounts/login/code/confirm/ /accounts/reauthenticate/code/
    /accounts/reauthenticate/code/confirm/ /accounts/2fa/authenticate/ /accounts/2fa/reauthenticate/
    /accounts/2fa/totp/activate/ /accounts/2fa/totp/deactivate/ /accounts/2fa/recovery-codes/
    /accounts/2fa/recovery-codes/generate/ /accounts/2fa/recovery-codes/download/
"""

ROUTES = {
    **dict.fromkeys(PUBLIC.split(), (ALL, NOBODY, TEXT)),
    **dict.fromkeys(FOR_MEMBERS.split(), (MEMBERS, NOBODY, TEXT)),
    **dict.fromkeys(CLOSED.split(), (NOBODY, NOBODY, TEXT)),
    "/jimothy/board-wars/{rmb_war}/": (
        {"owner", "officer"},
        {"owner", "officer"},
        {"seen": "{stamp}"},
    ),
    "/jimothy/board-wars/{rmb_war}/nations/": ({"officer"}, {"officer"}, SIDES),
    "/jimothy/board-posts/{rmb_post}/": ({"officer"}, {"officer"}, {"settle": "talk"}),
    "/jimothy/opponents/": (OWNER, OWNER, {"listed": "off"}),
    "/challenges/{challenge}/": (ALL, OWNER, {"withdraw": "1"}),
    "/forums/gank/new-tournament/": (OFFICER, OFFICER, TERMS),
    f"{CUP}/edit/": (OFFICER, OFFICER, TERMS),
    f"{CUP}/organise/": (NOBODY, OFFICER, {}),
    f"{CUP}/enter/": (NOBODY, OWNER, {"sheet": "{tired}"}),
    f"{CUP}/withdraw/": (NOBODY, OWNER, {}),
    **dict.fromkeys(["/seasons/new/", "/seasons/{season}/edit/"], (OFFICER, OFFICER, SEASON)),
    "/seasons/{season}/remove/": (NOBODY, OFFICER, {}),
    "/accounts/signup/": (VISITOR, VISITOR, {"username": "newt"} | NEW_PASSWORD),
    "/accounts/login/": (VISITOR, VISITOR, {"login": "tusk", "password": PASSWORD}),
    "/accounts/email/": (MEMBERS, MEMBERS, {"email": "a@example.com", "action_add": ""}),
    "/accounts/password/change/": (MEMBERS, MEMBERS, {"oldpassword": PASSWORD} | NEW_PASSWORD),
    "/accounts/preferences/": (MEMBERS, MEMBERS, {"time_zone": "Europe/Oslo"}),
    "/accounts/delete/": (MEMBERS, OWNER, {"name": "tusk", "password": PASSWORD}),
    "/unsubscribe/{unsubscribe}/": (ALL, ALL, {}),
    "/pictures/": (MEMBERS, MEMBERS, {"alt": "A dot", "picture-chosen": "{dot}"}),
    "/pictures/{art}/delete/": (NOBODY, OWNER, {}),
    "/threads/{war}/announce/": ({"officer"}, {"officer"}, {"days": "7"}),
    "/threads/{war}/dismiss/": (NOBODY, MEMBERS, {}),
    "/jimothy/regions/jimothy/welcome/": ({"officer"}, {"officer"}, TEXT),
    "/forums/talk/new/": (MEMBERS, MEMBERS, {"title": "New"} | TEXT),
    "/threads/{war}/": (ALL, MEMBERS, TEXT),
    "/threads/{war}/?page=1": (
        ALL,
        OWNER,
        {"play": "1", "choice": "surrender_{seat}", "seen": "{seen}"},
    ),
    "/threads/{war}/follow/": (NOBODY, MEMBERS, {"follow": "1"}),
    "/posts/{post}/edit/": (OWNER, OWNER, TEXT),
    "/posts/{post}/delete/": (OWNER, OWNER, {}),
    "/threads/{war}/rename/": (OWNER, OWNER, {"title": "Renamed"}),
    "/posts/{post}/report/": (MEMBERS, MEMBERS, TEXT),
    "/report/ruling/{ruling}/": (MEMBERS, MEMBERS, TEXT),
    "/posts/{post}/dispute/": (MEMBERS, OWNER, TEXT),
    "/rulings/{ruling}/appeal/": (OWNER, OWNER, TEXT),
    "/jimothy/found/": (MEMBERS, MEMBERS, {"name": "Newland", "region": "Jimothy"}),
    "/jimothy/declare/": (OWNER, OWNER, {"nation": "{nation}", "enemies": "Unclaimed"}),
    "/jimothy/claim/token/": (ALL, ALL, {"username": "newt"} | NEW_PASSWORD),
    "/jimothy/join/unclaimed/": (ALL, ALL, {"username": "newt"} | NEW_PASSWORD),
    "/players/{player}/block/": (NOBODY, MEMBERS, {}),
    "/jimothy/stakes/{debtor}/honour/": (NOBODY, OWNER, {}),
    f"{NATION}/edit/": (OWNER, OWNER, {"region": "Jimothy", "defense_forces": "1"} | TEXT),
    f"{NATION}/suspend/": (OWNER, OWNER, {"until": "{next_week}"}),
    f"{NATION}/switch/": (NOBODY, OWNER, {"to": "association:off"}),
    f"{NATION}/practise/": (NOBODY, OWNER, {}),
    "/jimothy/nations/far_isle/rename/": (OWNER, OWNER, {"name": "Farther Isle"}),
    "/jimothy/nations/far_isle/remove/": (OWNER, OWNER, {}),
    "/jimothy/nations/far_isle/embassy/": (OWNER, OWNER, {}),
    "/jimothy/nations/far_isle/move-in/": (
        OWNER,
        OWNER,
        {"source": "x", "level": 2, "max_hp": 25, "modifier": 0, "send": ""}
        | {"association": "False", "advanced": "False"},
    ),
    "/gank/characters/new/": (MEMBERS, MEMBERS, BUILD),
    "/gank/encounters/new/": (MEMBERS, OWNER, {"character": "{character}", "open_to_all": "on"}),
    "/gank/feats/{feat}/place/": (NOBODY, OWNER, {"score": "mind"}),
    "/gank/swag/{swag}/": (OWNER, OWNER, {"do": "drop"}),
    "/gank/characters/{altered}/alter/": (OWNER, OWNER, TEXT),
    "/gank/characters/{tired}/rest/": (NOBODY, OWNER, {}),
    f"{SHEET}/edit/": (OWNER, OWNER, {"name": "Newt", "standing_answer": "ask"}),
    f"{SHEET}/feat/": (OWNER, OWNER, {"circumstance": "Swam the bay", "scores": "body"}),
    f"{SHEET}/practise/": (NOBODY, OWNER, {}),
    f"{SHEET}/rebuild/": (OWNER, OWNER, BUILD),
    f"{SHEET}/retire/": (OWNER, OWNER, {}),
    f"{SHEET}/spend/": (OWNER, OWNER, {"purchase": "+integrity", "score": "body"}),
    f"{SHEET}/swag/": (OWNER, OWNER, {"name": "A hat"}),
    f"{SHEET}/train/": (OWNER, OWNER, {"score": "mind"}),
    "/gank/campaigns/new/": (MEMBERS, MEMBERS, {"name": "New"}),
    "/gank/campaigns/join/{token}/": (MEMBERS - OWNER, MEMBERS - OWNER, {}),
    f"{PUBLIC_CAMPAIGN}/ask/": ({"officer"}, {"officer"}, {}),
    f"{PUBLIC_CAMPAIGN}/invitation/": ({"outsider"}, {"outsider"}, {}),
    f"{PUBLIC_CAMPAIGN}/step-in/": (NOBODY, OWNER, {}),
    **{
        f"{CAMPAIGN}/{page}": (CAMPAIGN_READERS, NOBODY, TEXT)
        for page in ("", "rules/", "chronicle/", "chronicle.html")
    },
    "/forums/campaign-{campaign}/unread/?from={table_talk}.1": (CAMPAIGN_READERS, NOBODY, TEXT),
    "/threads/{table_talk}/presence/": (NOBODY, OWNER, {"writing": "1"}),
    f"{CAMPAIGN}/members/": (CAMPAIGN_READERS, OWNER, {"invited": "governor"}),
    f"{CAMPAIGN}/members/{{player}}/": (NOBODY, OWNER, {"do": "remove"}),
    **{f"{CAMPAIGN}/{it}/": (NOBODY, OWNER, {}) for it in ("end", "leave", "link")},
    f"{CAMPAIGN}/readers/": (NOBODY, OWNER, {"readers": "everyone"}),
    f"{CAMPAIGN}/settings/": (OWNER, OWNER, {"name": "Renamed"}),
    f"{CAMPAIGN}/notes/": (OWNER, OWNER, {"notes": "A plot."}),
    f"{CAMPAIGN}/rules/edit/": (OWNER, OWNER, {"score_points": 40, "extra_points": 10}),
    f"{CAMPAIGN}/scenes/new/": (OWNER, OWNER, {"title": "New"} | TEXT),
    f"{CAMPAIGN}/cast/new/": (OWNER, OWNER, CAST),
    f"{CAMPAIGN}/characters/new/": (OWNER, OWNER, BUILD),
    f"{CAMPAIGN}/characters/copy/": (OWNER, OWNER, {"original": "{character}"}),
    f"{CAMPAIGN}/catalogue/item/new/": (OWNER, OWNER, OWN_ITEM),
    f"{CAMPAIGN}/catalogue/item/{{own_item}}/": (OWNER, OWNER, OWN_ITEM),
    f"{CAMPAIGN}/handouts/new/": (OWNER, OWNER, {"title": "New"} | TEXT),
    f"{HANDOUT}/": (OWNER, NOBODY, TEXT),
    f"{HANDOUT}/edit/": (OWNER, OWNER, {"title": "New"} | TEXT),
    f"{HANDOUT}/show/": (NOBODY, OWNER, {}),
    f"{HANDOUT}/delete/": (NOBODY, OWNER, {}),
    "/gank/characters/{newcomer}/approve/": (NOBODY, OWNER, {}),
    "/gank/characters/{newcomer}/send-back/": (OWNER, OWNER, {"reason": "Too tall."}),
    "/gank/characters/{sent_back}/ask-again/": (NOBODY, OWNER, {}),
    "/gank/characters/{villain}/reveal/": (NOBODY, OWNER, {"reveal": "1"}),
    "/gank/characters/{newcomer}/stand-in/": (OWNER, OWNER, {"stand_in": "{player}"}),
    "/gank/characters/{guest}/propose/": (OWNER, OWNER, POWER),
    f"{CAMPAIGN}/powers/new/": (OWNER, OWNER, POWER),
    "/gank/proposals/{proposal}/": (OWNER, OWNER, POWER),
    "/gank/proposals/{proposal}/drop/": (NOBODY, OWNER, {}),
    "/gank/characters/{villain}/recast/": (OWNER, OWNER, CAST),
    "/gank/feats/{asked_feat}/judge/": (NOBODY, OWNER, {}),
    "/gank/alterations/{alteration}/judge/": (NOBODY, OWNER, {"approve": "1"}),
}
