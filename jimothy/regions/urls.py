from django.urls import path

from jimothy.regions import views

urlpatterns = [
    path("regions/<slug:slug>/", views.region, name="region"),
    path("regions/<slug:slug>/welcome/", views.welcome, name="welcome"),
]
