from django.urls import path

from jimothy.wars import views

urlpatterns = [
    path("declare/", views.declare, name="declare"),
    path("nations/<slug:slug>/practise/", views.practise, name="practise"),
]
