from django.urls import path

from jimothy.importing.views import claims, roster, stat_block

urlpatterns = [
    path("claim/<slug:token>/", claims.claim_by_link, name="claim"),
    path("join/", claims.pick, name="join"),
    path("join/<slug:slug>/", claims.claim, name="join"),
    path("nations/<slug:slug>/move-in/", stat_block.stat_block, name="move_in"),
    path("roster/", roster.roster, name="roster"),
    path("roster/links.csv", roster.claim_links, name="claim_links"),
]
