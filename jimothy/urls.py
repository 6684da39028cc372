from django.urls import path

from jimothy.views import nations, pages, wars

app_name = "jimothy"
urlpatterns = [
    path("rules/jimothy/", pages.rules, name="rules"),
    path("jimothy/", pages.lobby, name="lobby"),
    path("jimothy/declare/", wars.declare, name="declare"),
    path("jimothy/found/", nations.found, name="found"),
    path("jimothy/nations/<slug:slug>/", nations.nation, name="nation"),
    path("jimothy/nations/<slug:slug>/edit/", nations.edit, name="edit"),
    path("jimothy/nations/<slug:slug>/embassy/", nations.request_embassy, name="embassy"),
    path("jimothy/nations/<slug:slug>/suspend/", nations.suspend, name="suspend"),
    path("jimothy/nations/<slug:slug>/switch/", nations.switch, name="switch"),
    path("jimothy/regions/<slug:slug>/", pages.region, name="region"),
    path("jimothy/stakes/<int:pk>/honour/", nations.honour, name="honour"),
]
