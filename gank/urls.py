from django.urls import include, path

from gank import views

app_name = "gank"
urlpatterns = [
    path("rules/gank/", views.rules, name="rules"),
    path("gank/", views.lobby, name="lobby"),
    path("gank/", include("gank.characters.urls")),
    path("gank/", include("gank.encounters.urls")),
    path("gank/", include("gank.campaigns.urls")),
    path("gank/", include("gank.retirement.urls")),
]
