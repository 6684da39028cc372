from django.urls import path

from jimothy.laboratory import views

urlpatterns = [
    path("laboratory/", views.trial, name="laboratory"),
    path("laboratory/adopt/", views.adopt, name="adopt"),
]
