from django.urls import path

from board.views import forums, history, pictures, threads

urlpatterns = [
    path("forums/<slug:slug>/", forums.forum, name="forum"),
    path("forums/<slug:slug>/new/", forums.start_thread, name="start_thread"),
    path("pictures/<int:pk>.webp", pictures.picture, name="picture"),
    path("preview/", forums.preview, name="preview"),
    path("threads/<int:pk>/", threads.thread, name="thread"),
    path("threads/<int:pk>/chart/", history.chart, name="chart"),
    path("threads/<int:pk>/composer/", threads.composer, name="composer"),
    path("threads/<int:pk>/record.json", threads.record, name="record"),
    path("threads/<int:pk>/stream/", threads.no_stream, name="stream"),
    path("threads/<int:pk>/updates/", threads.updates, name="updates"),
]
