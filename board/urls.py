from django.urls import path

from board.views import cases, forums, history, pictures, threads

urlpatterns = [
    path("forums/<slug:slug>/", forums.forum, name="forum"),
    path("forums/<slug:slug>/new/", forums.start_thread, name="start_thread"),
    path("pictures/<int:pk>.webp", pictures.picture, name="picture"),
    path("posts/<int:pk>/", cases.post_options, name="post"),
    path("posts/<int:pk>/dispute/", cases.dispute, name="dispute"),
    path("posts/<int:pk>/report/", cases.report, name="report"),
    path("preview/", forums.preview, name="preview"),
    path("rulings/", cases.rulings, name="rulings"),
    path("rulings/<int:pk>/appeal/", cases.appeal, name="appeal"),
    path("threads/<int:pk>/", threads.thread, name="thread"),
    path("threads/<int:pk>/chart/", history.chart, name="chart"),
    path("threads/<int:pk>/composer/", threads.composer, name="composer"),
    path("threads/<int:pk>/record.json", threads.record, name="record"),
    path("threads/<int:pk>/stream/", threads.no_stream, name="stream"),
    path("threads/<int:pk>/updates/", threads.updates, name="updates"),
]
