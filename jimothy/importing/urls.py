from django.urls import path

from jimothy.importing.views import roster, stat_block

urlpatterns = [
    path("claim/<slug:token>/", roster.claim, name="claim"),
    path("nations/<slug:slug>/move-in/", stat_block.stat_block, name="move_in"),
    path("roster/", roster.roster, name="roster"),
    path("roster/links.csv", roster.claim_links, name="claim_links"),
]
