from django.urls import path

from jimothy.rmb.views import audit, wars

urlpatterns = [
    path("audit/", audit.check, name="audit"),
    path("board-posts/<int:pk>/", wars.post, name="rmb_post"),
    path("board-wars/<int:pk>/", wars.war, name="rmb_war"),
    path("board-wars/<int:pk>/nations/", wars.line_up, name="line_up"),
    path("regions/<slug:slug>/follow/", wars.follow, name="follow"),
]
