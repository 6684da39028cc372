from django.urls import include, path

from board import pwa
from board.fights.views import history, thread
from board.forms import views as form_views
from board.images import serving
from board.images import views as image_views
from board.inbox import push_views
from board.inbox import views as inbox
from board.live import views as live
from board.matchmaking import views as matchmaking
from board.moderation import views as moderation
from board.search import views as search_views
from board.signup import views as signup
from board.site import files
from board.site import views as site_views
from board.threads import feeds
from board.threads.views import announcements, forums, mentions, posts, read_markers, unread

urlpatterns = [
    path("", include("board.tournaments.urls")),
    path("accounts/preferences/", inbox.preferences, name="preferences"),
    path("accounts/devices/", push_views.subscription, name="subscription"),
    path("accounts/devices/<int:pk>/remove/", push_views.remove, name="remove_device"),
    path("accounts/discord/pings/", signup.set_pings, name="set_pings"),
    path("accounts/held/", signup.held, name="held"),
    path("invitations/<slug:token>/", signup.invitation, name="invitation"),
    path("pages/<slug:slug>/", site_views.page, name="page"),
    path("favicon.ico", files.favicon, name="favicon"),
    path("icons/<slug:name>.png", files.icon, name="icon"),
    path("robots.txt", files.robots, name="robots"),
    path("theme.css", files.theme, name="theme"),
    path("manifest.webmanifest", pwa.manifest, name="manifest"),
    path("service-worker.js", pwa.service_worker, name="service_worker"),
    path("offline/", pwa.offline, name="offline"),
    path("<slug:game>/opponents/", matchmaking.find, name="opponents"),
    path("challenges/<int:pk>/", matchmaking.challenge, name="challenge"),
    path("drafts/<slug:token>.json", form_views.draft, name="draft"),
    path("faces/<slug:kind>/<int:seed>.svg", serving.avatar, name="avatar"),
    path("faces/<slug:kind>/<int:seed>.png", serving.avatar, {"as_png": True}, "avatar_png"),
    path("inbox/", inbox.inbox, name="inbox"),
    path("search/", search_views.find, name="search"),
    path("unsubscribe/<str:token>/", inbox.unsubscribe, name="unsubscribe"),
    path("forums/<slug:slug>/feed.atom", feeds.ForumFeed(), name="forum_feed"),
    path("forums/<slug:slug>/", forums.forum, name="forum"),
    path("forums/<slug:slug>/unread/", unread.whats_new, name="unread"),
    path("forums/<slug:slug>/new/", forums.start_thread, name="start_thread"),
    path("pictures/<int:pk>.webp", serving.picture, name="picture"),
    path("pictures/", image_views.own, name="post_images"),
    path("pictures/<slug:key>.webp", image_views.show, {"size": "large"}, "post_image"),
    path("pictures/<slug:key>/small.webp", image_views.show, {"size": "small"}, "small_post_image"),
    path("pictures/<slug:key>/delete/", image_views.delete, name="delete_post_image"),
    path("posts/<int:pk>/", posts.options, name="post"),
    path("posts/<int:pk>/edit/", posts.edit, name="edit_post"),
    path("posts/<int:pk>/delete/", posts.delete, name="delete_post"),
    path("posts/<int:pk>/dispute/", moderation.dispute, name="dispute"),
    path("posts/<int:pk>/report/", moderation.report, name="report"),
    path("mentions.json", mentions.suggest, name="mentions"),
    path("preview/", forums.preview, name="preview"),
    path("report/<slug:kind>/<int:pk>/", moderation.report_page, name="report_page"),
    path("rulings/", moderation.rulings, name="rulings"),
    path("rulings/<int:pk>/", moderation.ruling, name="ruling"),
    path("rulings/<int:pk>/appeal/", moderation.appeal, name="appeal"),
    path("threads/<int:pk>/", thread.FightPage.as_view(), name="thread"),
    path("threads/<int:pk>/chart/", history.chart, name="chart"),
    path("threads/<int:pk>/faces.png", history.avatars_png, name="avatars_png"),
    path("threads/<int:pk>/composer/", thread.composer, name="composer"),
    path("threads/<int:pk>/feed.atom", feeds.ThreadFeed(), name="thread_feed"),
    path("threads/<int:pk>/follow/", read_markers.follow, name="follow"),
    path("threads/<int:pk>/presence/", live.here, name="presence"),
    path("threads/<int:pk>/read/", read_markers.read, name="read"),
    path("threads/<int:pk>/rename/", posts.rename, name="rename_thread"),
    path("threads/<int:pk>/story/", history.story, name="story"),
    path("threads/<int:pk>/announce/", announcements.announce, name="announce"),
    path("threads/<int:pk>/dismiss/", announcements.dismiss, name="dismiss"),
    path("threads/<int:pk>/steps/", history.step, name="steps"),
    path("threads/<int:pk>/record.json", history.record, name="record"),
    path("threads/<int:pk>/stream/", live.no_stream, name="stream"),
    path("threads/<int:pk>/updates/", live.updates, name="updates"),
]
