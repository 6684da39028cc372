from django.urls import path

from jimothy.embeds import views
from jimothy.nations.views.lookups import following_renames

urlpatterns = [
    path("nations/<slug:slug>/card.png", following_renames(views.card_png), name="card"),
    path("nations/<slug:slug>/embed/", following_renames(views.nation_frame), name="frame"),
    path("nations/<slug:slug>/stat-block.json", following_renames(views.data), name="json"),
    path("nations/<slug:slug>/stat-block.txt", following_renames(views.bbcode), name="bbcode"),
    path("regions/<slug:slug>/embed/", views.region_frame, name="ladder_frame"),
    path("regions/<slug:slug>/ladder.png", views.ladder_png, name="ladder_png"),
    path("regions/<slug:slug>/ladder.txt", views.ladder_bbcode, name="ladder_bbcode"),
]
