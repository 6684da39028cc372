from django.urls import path

from gank.retirement import views

urlpatterns = [
    path("characters/<int:pk>/alter/", views.alter, name="alter"),
    path("characters/<int:pk>/retire/", views.retire, name="retire"),
]
