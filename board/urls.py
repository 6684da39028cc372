from django.urls import path

from board import feeds
from board.views import cases, forums, history, personal, pictures, posts, threads

urlpatterns = [
    path("accounts/preferences/", personal.preferences, name="preferences"),
    path("drafts/<slug:token>.json", personal.draft, name="draft"),
    path("inbox/", personal.inbox, name="inbox"),
    path("search/", posts.find, name="search"),
    path("unsubscribe/<str:token>/", personal.unsubscribe, name="unsubscribe"),
    path("forums/<slug:slug>/feed.atom", feeds.ForumFeed(), name="forum_feed"),
    path("forums/<slug:slug>/", forums.forum, name="forum"),
    path("forums/<slug:slug>/new/", forums.start_thread, name="start_thread"),
    path("pictures/<int:pk>.webp", pictures.picture, name="picture"),
    path("posts/<int:pk>/", posts.options, name="post"),
    path("posts/<int:pk>/edit/", posts.edit, name="edit_post"),
    path("posts/<int:pk>/dispute/", cases.dispute, name="dispute"),
    path("posts/<int:pk>/report/", cases.report, name="report"),
    path("preview/", forums.preview, name="preview"),
    path("rulings/", cases.rulings, name="rulings"),
    path("rulings/<int:pk>/appeal/", cases.appeal, name="appeal"),
    path("threads/<int:pk>/", threads.thread, name="thread"),
    path("threads/<int:pk>/chart/", history.chart, name="chart"),
    path("threads/<int:pk>/composer/", threads.composer, name="composer"),
    path("threads/<int:pk>/feed.atom", feeds.ThreadFeed(), name="thread_feed"),
    path("threads/<int:pk>/follow/", personal.follow, name="follow"),
    path("threads/<int:pk>/read/", personal.read, name="read"),
    path("threads/<int:pk>/steps/", history.step, name="steps"),
    path("threads/<int:pk>/record.json", threads.record, name="record"),
    path("threads/<int:pk>/stream/", threads.no_stream, name="stream"),
    path("threads/<int:pk>/updates/", threads.updates, name="updates"),
]
