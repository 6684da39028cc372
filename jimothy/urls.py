from django.urls import include, path

from jimothy import views

app_name = "jimothy"
urlpatterns = [
    path("rules/jimothy/", views.rules, name="rules"),
    path("jimothy/", views.lobby, name="lobby"),
    path("jimothy/", include("jimothy.regions.urls")),
    path("jimothy/", include("jimothy.nations.urls")),
    path("jimothy/", include("jimothy.wars.urls")),
    path("jimothy/", include("jimothy.embeds.urls")),
    path("jimothy/", include("jimothy.rmb.urls")),
    path("jimothy/", include("jimothy.laboratory.urls")),
    path("jimothy/", include("jimothy.importing.urls")),
    path("", include("jimothy.news.urls")),
]
