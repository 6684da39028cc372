from django.urls import path

from gank.encounters import views

urlpatterns = [
    path("encounters/new/", views.open_encounter, name="open"),
    path("characters/<int:pk>/practise/", views.practise, name="practise"),
]
