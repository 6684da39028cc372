from django.urls import path

from jimothy.news import views

urlpatterns = [
    path("jimothy/regions/<slug:slug>/news/", views.week, name="news"),
    path("jimothy/regions/<slug:slug>/news.txt", views.week_as_text),
    path("seasons/<int:pk>/news/", views.season, name="season_news"),
    path("seasons/<int:pk>/news.txt", views.season_as_text),
]
