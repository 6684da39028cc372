from django.urls import path

from board.tournaments.views import embeds, pages, seasons

urlpatterns = [
    path("tournaments/", pages.listing, name="tournaments"),
    path("tournaments/<int:pk>/", pages.page, name="tournament"),
    path("tournaments/<int:pk>/edit/", pages.edit, name="edit_tournament"),
    path("tournaments/<int:pk>/enter/", pages.enter, name="enter_tournament"),
    path("tournaments/<int:pk>/organise/", pages.organise, name="organise_tournament"),
    path("tournaments/<int:pk>/withdraw/", pages.withdraw, name="leave_tournament"),
    path("tournaments/<int:pk>/embed/", embeds.in_a_frame, name="tournament_frame"),
    path("tournaments/<int:pk>/standings.json", embeds.data, name="standings_json"),
    path("tournaments/<int:pk>/standings.png", embeds.png, name="standings_png"),
    path("tournaments/<int:pk>/standings.txt", embeds.bbcode, name="standings_bbcode"),
    path("forums/<slug:slug>/new-tournament/", pages.new, name="new_tournament"),
    path("seasons/new/", seasons.edit, name="new_season"),
    path("seasons/<int:pk>/", seasons.page, name="season"),
    path("seasons/<int:pk>/edit/", seasons.edit, name="edit_season"),
    path("seasons/<int:pk>/remove/", seasons.remove, name="remove_season"),
]
