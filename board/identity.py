"""The site's own name, colour and icons, for the pages and messages that show them."""

from django.contrib.staticfiles.storage import staticfiles_storage

from accounts import site_settings
from accounts.addresses import url
from accounts.site_settings import SiteSettings
from board import colours

ICONS = {"192": 192, "512": 512, "apple": 180, "maskable": 512, "logo": 96}  # their heights


def icon_url(site: SiteSettings, name: str) -> str:
    """`name` is one of ICONS, or "favicon"."""
    if not site.has_own_icon:
        return staticfiles_storage.url("icon.svg" if name == "favicon" else f"icons/{name}.png")
    path = url("favicon") if name == "favicon" else url("icon", name)
    return f"{path}?v={site.version}"


def accent(otherwise: str) -> str:
    """The accent colour for a light background, if the governor has chosen one."""
    chosen = site_settings.current().accent
    return colours.on_light(chosen) if chosen else otherwise


def for_a_template(site: SiteSettings | None = None) -> dict[str, object]:
    site = site or site_settings.current()
    return {"site_settings": site, "site_name": site.name}
