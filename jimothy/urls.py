from django.urls import path

from jimothy.views import (
    audits,
    embeds,
    laboratory,
    linking,
    message_boards,
    moving_in,
    nations,
    owning,
    pages,
    regions,
    rosters,
    wars,
)
from jimothy.views.lookups import following_renames

app_name = "jimothy"
urlpatterns = [
    path("rules/jimothy/", pages.rules, name="rules"),
    path("jimothy/", pages.lobby, name="lobby"),
    path("jimothy/laboratory/", laboratory.trial, name="laboratory"),
    path("jimothy/laboratory/adopt/", laboratory.adopt, name="adopt"),
    path("jimothy/declare/", wars.declare, name="declare"),
    path("jimothy/found/", owning.found, name="found"),
    path("jimothy/nations/<slug:slug>/", following_renames(nations.nation), name="nation"),
    path("jimothy/nations/<slug:slug>/edit/", owning.edit, name="edit"),
    path("jimothy/nations/<slug:slug>/embassy/", owning.request_embassy, name="embassy"),
    path("jimothy/nations/<slug:slug>/rename/", owning.rename, name="rename"),
    path("jimothy/nations/<slug:slug>/remove/", owning.remove, name="remove"),
    path("jimothy/nations/<slug:slug>/suspend/", owning.suspend, name="suspend"),
    path("jimothy/nations/<slug:slug>/switch/", owning.switch, name="switch"),
    path("jimothy/nations/<slug:slug>/move-in/", moving_in.stat_block, name="move_in"),
    path("jimothy/nations/<slug:slug>/practise/", wars.practise, name="practise"),
    path("jimothy/nations/<slug:slug>/refresh/", linking.refresh, name="refresh"),
    path(
        "jimothy/nations/<slug:slug>/embed/", following_renames(embeds.nation_frame), name="frame"
    ),
    path("jimothy/nations/<slug:slug>/card.png", following_renames(embeds.card_png), name="card"),
    path(
        "jimothy/nations/<slug:slug>/stat-block.txt",
        following_renames(embeds.bbcode),
        name="bbcode",
    ),
    path(
        "jimothy/nations/<slug:slug>/stat-block.json", following_renames(embeds.data), name="json"
    ),
    path("jimothy/claim/<slug:token>/", rosters.claim, name="claim"),
    path("jimothy/roster/", rosters.roster, name="roster"),
    path("jimothy/roster/links.csv", rosters.claim_links, name="claim_links"),
    path("jimothy/sync/", linking.sync, name="sync"),
    path("jimothy/verify/", linking.verify, name="verify"),
    path("jimothy/regions/<slug:slug>/embed/", embeds.region_frame, name="ladder_frame"),
    path("jimothy/regions/<slug:slug>/", regions.region, name="region"),
    path("jimothy/regions/<slug:slug>/welcome/", regions.welcome, name="welcome"),
    path("jimothy/regions/<slug:slug>/ladder.png", embeds.ladder_png, name="ladder_png"),
    path("jimothy/regions/<slug:slug>/ladder.txt", embeds.ladder_bbcode, name="ladder_bbcode"),
    path("jimothy/regions/<slug:slug>/follow/", message_boards.follow, name="follow"),
    path("jimothy/audit/", audits.check, name="audit"),
    path("jimothy/board-wars/<int:pk>/", message_boards.war, name="board_war"),
    path("jimothy/board-wars/<int:pk>/nations/", message_boards.line_up, name="line_up"),
    path("jimothy/board-posts/<int:pk>/", message_boards.post, name="board_post"),
    path("jimothy/stakes/<int:pk>/honour/", nations.honour, name="honour"),
]
