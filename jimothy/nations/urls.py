from django.urls import path

from jimothy.nations.views import nation, owner, verification
from jimothy.nations.views.lookups import following_renames

urlpatterns = [
    path("found/", owner.found, name="found"),
    path("nations/<slug:slug>/", following_renames(nation.nation), name="nation"),
    path("nations/<slug:slug>/edit/", owner.edit, name="edit"),
    path("nations/<slug:slug>/embassy/", owner.request_embassy, name="embassy"),
    path("nations/<slug:slug>/refresh/", verification.refresh, name="refresh"),
    path("nations/<slug:slug>/remove/", owner.remove, name="remove"),
    path("nations/<slug:slug>/rename/", owner.rename, name="rename"),
    path("nations/<slug:slug>/suspend/", owner.suspend, name="suspend"),
    path("nations/<slug:slug>/switch/", owner.switch, name="switch"),
    path("stakes/<int:pk>/honour/", nation.honour, name="honour"),
    path("sync/", verification.sync, name="sync"),
    path("verify/", verification.verify, name="verify"),
]
