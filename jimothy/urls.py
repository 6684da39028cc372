from django.urls import path

from jimothy.views import embeds, linking, moving_in, nations, pages, regions, wars

app_name = "jimothy"
urlpatterns = [
    path("rules/jimothy/", pages.rules, name="rules"),
    path("jimothy/", pages.lobby, name="lobby"),
    path("jimothy/declare/", wars.declare, name="declare"),
    path("jimothy/found/", nations.found, name="found"),
    path("jimothy/nations/<slug:slug>/", nations.nation, name="nation"),
    path("jimothy/nations/<slug:slug>/edit/", nations.edit, name="edit"),
    path("jimothy/nations/<slug:slug>/embassy/", nations.request_embassy, name="embassy"),
    path("jimothy/nations/<slug:slug>/rename/", nations.rename, name="rename"),
    path("jimothy/nations/<slug:slug>/remove/", nations.remove, name="remove"),
    path("jimothy/nations/<slug:slug>/suspend/", nations.suspend, name="suspend"),
    path("jimothy/nations/<slug:slug>/switch/", nations.switch, name="switch"),
    path("jimothy/nations/<slug:slug>/move-in/", moving_in.stat_block, name="move_in"),
    path("jimothy/nations/<slug:slug>/practise/", wars.practise, name="practise"),
    path("jimothy/nations/<slug:slug>/refresh/", linking.refresh, name="refresh"),
    path("jimothy/nations/<slug:slug>/embed/", embeds.nation_frame, name="frame"),
    path("jimothy/nations/<slug:slug>/card.png", embeds.card_png, name="card"),
    path("jimothy/nations/<slug:slug>/stat-block.txt", embeds.bbcode, name="bbcode"),
    path("jimothy/nations/<slug:slug>/stat-block.json", embeds.data, name="json"),
    path("jimothy/claim/<slug:token>/", moving_in.claim, name="claim"),
    path("jimothy/roster/", moving_in.roster, name="roster"),
    path("jimothy/roster/links.csv", moving_in.claim_links, name="claim_links"),
    path("jimothy/sync/", linking.sync, name="sync"),
    path("jimothy/verify/", linking.verify, name="verify"),
    path("jimothy/regions/<slug:slug>/embed/", embeds.region_frame, name="ladder_frame"),
    path("jimothy/regions/<slug:slug>/", regions.region, name="region"),
    path("jimothy/regions/<slug:slug>/welcome/", regions.welcome, name="welcome"),
    path("jimothy/stakes/<int:pk>/honour/", nations.honour, name="honour"),
]
