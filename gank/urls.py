from django.urls import include, path

from gank.views import builder, life, pages, sheets

app_name = "gank"
urlpatterns = [
    path("rules/gank/", pages.rules, name="rules"),
    path("gank/", pages.lobby, name="lobby"),
    path("gank/encounters/new/", pages.open_encounter, name="open"),
    path("gank/characters/new/", builder.create, name="create"),
    path("gank/characters/<int:pk>/", sheets.sheet, name="sheet"),
    path("gank/characters/<int:pk>/alter/", life.alter, name="alter"),
    path("gank/characters/<int:pk>/edit/", life.edit, name="edit"),
    path("gank/characters/<int:pk>/embed/", sheets.sheet_frame, name="frame"),
    path("gank/characters/<int:pk>/feat/", life.ask_for_feat, name="feat"),
    path("gank/characters/<int:pk>/practise/", life.practise, name="practise"),
    path("gank/characters/<int:pk>/rebuild/", builder.rebuild, name="rebuild"),
    path("gank/characters/<int:pk>/rest/", life.rest, name="rest"),
    path("gank/characters/<int:pk>/retire/", life.retire, name="retire"),
    path("gank/characters/<int:pk>/spend/", life.spend, name="spend"),
    path("gank/characters/<int:pk>/swag/", life.add_swag, name="add_swag"),
    path("gank/characters/<int:pk>/train/", life.train, name="train"),
    path("gank/feats/<int:pk>/place/", life.place_point, name="place"),
    path("gank/swag/<int:pk>/", life.handle_swag, name="swag"),
    path("gank/", include("gank.views.campaigns.urls")),
]
