from django.contrib import admin
from django.urls import include, path

from broadside.doctor import views as health
from broadside.pages import (
    delete_account,
    export_account,
    first_run,
    manual,
    oembed,
    players,
    views,
)
from broadside.server import mistakes

handler400 = mistakes.bad_request
handler404 = views.not_found
handler500 = views.server_error
urlpatterns = [
    path("", views.home, name="home"),
    path("", include("board.urls")),
    path("", include("jimothy.urls")),
    path("", include("gank.urls")),
    path("help/", manual.help_page, name="help"),
    path("help/<slug:slug>/", manual.help_page, name="help"),
    path("players/", players.listing, name="players"),
    path("players/<int:pk>/", players.profile, name="profile"),
    path("players/<int:pk>/block/", players.block, name="block"),
    path("accounts/export/", export_account.export, name="export"),
    path("accounts/delete/", delete_account.delete, name="delete_account"),
    path("accounts/", include("allauth.account.urls")),
    path("accounts/2fa/", include("allauth.mfa.urls")),
    path("accounts/", include("allauth.socialaccount.providers.discord.urls")),
    path("accounts/discord/", include("allauth.socialaccount.urls")),
    path("admin/health/", admin.site.admin_view(health.page), name="health"),
    path("admin/backups/<str:name>/", health.download, name="download_backup"),
    path("admin/", admin.site.urls),
    path("setup/", first_run.set_up_site, name="founding"),
    path("setup/<slug:token>/", first_run.set_up_site, name="founding"),
    path("oembed", oembed.oembed, name="oembed"),
    path("healthz", health.healthz, name="healthz"),
]
