"""The governor's settings, pages and forums. Their forms are the site's own, which suit a phone."""

import re
from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.text import slugify

from accounts import site_settings
from accounts.admin_access import GovernorEdits
from accounts.models import signed_in
from accounts.site_settings import SiteSettings
from board.forms.confirmation import Question
from board.forms.fields import LineField, whole_number
from board.forms.pages import button_press, confirmed_press, form_page, posted
from board.models import Forum, Invitation, Page
from board.site import forms as site_forms
from board.site import services

SECTIONS = {
    "identity": "Name and look",
    "games": "Games",
    "sign-up": "Who may sign up",
    "discord": "Discord",
}


class OnlyForTheGovernor(GovernorEdits):
    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.may_edit(request)

    def check_governor(self, request: HttpRequest) -> None:
        if not self.may_edit(request):
            raise PermissionDenied("That is for the governor.")


@admin.register(SiteSettings)
class SiteSettingsAdmin(OnlyForTheGovernor):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("", view(self.changelist_view), name="accounts_sitesettings_changelist"),
            path("skip/", view(self.skip_view), name="skip_step"),
            path("<slug:section>/", view(self.section_view), name="settings"),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        self.check_governor(request)
        context = self.admin_site.each_context(request) | {"title": "Site settings"}
        return TemplateResponse(request, "admin/settings.html", context)

    def skip_view(self, request: HttpRequest) -> HttpResponse:
        self.check_governor(request)

        def act() -> str:
            services.skip_step(governor=signed_in(request), step=slugify(request.POST["step"])[:20])
            return ""

        if "step" not in request.POST:
            return redirect("admin:index")
        return button_press(request, act, "admin:index")

    def section_view(self, request: HttpRequest, section: str) -> HttpResponse:
        self.check_governor(request)
        site, data = site_settings.stored(), posted(request)
        form: forms.Form
        service: Callable[..., None]
        match section:
            case "identity":
                form = site_forms.IdentityForm(data, request.FILES or None, site)
                service = services.set_identity
            case "games":
                form, service = site_forms.GamesForm(data, site), services.set_games
            case "sign-up":
                form, service = site_forms.SignUpForm(data, site), services.set_sign_up
            case "discord":
                form, service = site_forms.DiscordForm(data, site), services.set_discord
            case _:
                raise Http404
        is_by_invitation = request.POST.get("sign_up") == SiteSettings.SignUp.INVITATION
        return form_page(
            request,
            form,
            lambda data: service(governor=signed_in(request), **data),
            [f"admin/settings/{section}.html", "admin/settings/form.html"],
            then=f"{request.path}#invitations" if is_by_invitation else "admin:index",
            done=f"Saved: {SECTIONS[section]}.",
            title=SECTIONS[section],
            button="Save",
            invitations=Invitation.usable(),
        )


@admin.register(Page)
class PageAdmin(OnlyForTheGovernor):
    list_display = ["title", "address", "is_shown", "changed_at"]
    search_fields = ["title"]
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Page]:
        return Page.objects.exclude(slug=Page.FRONT)

    def address(self, page: Page) -> str:
        return page.get_absolute_url()

    @admin.display(description="Shown", boolean=True)
    def is_shown(self, page: Page) -> bool:
        return bool(page.text) or page.slug == Page.PRIVACY

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        self.check_governor(request)
        rows, governor = self.get_queryset(request), signed_in(request)
        page = get_object_or_404(rows, pk=whole_number(object_id)) if object_id else Page()
        if "delete" in request.POST and page.pk:
            question = Question(
                f"Delete “{page}”?", facts=dict, game="", done=f"“{page}” is deleted."
            )
            delete = partial(services.delete_page, governor=governor, page=page)
            return confirmed_press(request, question, delete, "admin:board_page_changelist")
        return form_page(
            request,
            site_forms.PageForm(posted(request), page),
            lambda data: services.save_page(governor=governor, page=page, **data),
            "admin/settings/page.html",
            then="admin:index" if "checklist" in request.GET else None,
            done="The page is saved.",
            title=f"Edit “{page}”" if page.pk else "A new page",
            button="Save",
            may_delete=page.pk and page.slug not in Page.BUILT_IN,
        )


class ForumForm(forms.ModelForm[Forum]):
    name = LineField(max_length=60)
    description = LineField(max_length=200, required=False)
    position = forms.IntegerField(
        min_value=0, max_value=1000, initial=10, help_text="Lower numbers come first."
    )

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if Forum.objects.filter(name__iexact=name, has_members=False).exclude(pk=self.instance.pk):
            raise forms.ValidationError("Another forum has that name.")
        return name


@admin.register(Forum)
class ForumAdmin(OnlyForTheGovernor):
    list_display = ["name", "description", "position"]
    list_editable = ["position"]
    fields = ["name", "description", "position"]
    search_fields = ["name"]
    form = ForumForm
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Forum]:
        return Forum.objects.filter(has_members=False)  # narrators manage campaigns

    def has_delete_permission(self, request: HttpRequest, obj: Forum | None = None) -> bool:
        """Only an empty one that the governor added."""
        is_added = obj and not obj.game and obj.slug != "talk"
        return bool(obj and is_added and self.may_edit(request) and not obj.threads.exists())

    def save_model(self, request: HttpRequest, obj: Forum, form: Any, change: bool) -> None:
        """A forum keeps its first address, since links depend on it."""
        if not change:
            stem = slugify(obj.name)[:40] or "forum"
            if re.fullmatch(r"campaign(-\d+)?", stem):  # a campaign's own forum is "campaign-7"
                stem = stem.replace("campaign", "campaigns")
            slugs = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
            obj.slug = next(it for it in slugs if not Forum.objects.filter(slug=it).exists())
        obj.save()
