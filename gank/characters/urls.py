from django.urls import path

from gank.characters.views import builder, owner, sheet

urlpatterns = [
    path("characters/new/", builder.create, name="create"),
    path("characters/<int:pk>/", sheet.sheet, name="sheet"),
    path("characters/<int:pk>/edit/", owner.edit, name="edit"),
    path("characters/<int:pk>/embed/", sheet.sheet_frame, name="frame"),
    path("characters/<int:pk>/feat/", owner.ask_for_feat, name="feat"),
    path("characters/<int:pk>/rebuild/", builder.rebuild, name="rebuild"),
    path("characters/<int:pk>/rest/", owner.rest, name="rest"),
    path("characters/<int:pk>/spend/", owner.spend, name="spend"),
    path("characters/<int:pk>/swag/", owner.add_swag, name="add_swag"),
    path("characters/<int:pk>/train/", owner.train, name="train"),
    path("feats/<int:pk>/place/", owner.place_point, name="place"),
    path("swag/<int:pk>/", owner.handle_swag, name="swag"),
]
