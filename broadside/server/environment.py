"""Reads settings as operators type them. A wrong one stops the command with one sentence."""

import os
import re
import sys
from collections.abc import Collection
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from environ import Env

SERVED_AT = "BROADSIDE_SERVED_AT"  # set by `serve`, for a site with no public address
WEB = ("http", "https")
NEED_NO_HOST = ("sqlite", "postgres", "postgresql", "consolemail", "dummymail", "filemail")


def text(name: str, default: str = "") -> str:
    """An empty value counts as none, since that is how people switch one off."""
    return os.environ.get(name, "").strip() or default


def flag(name: str) -> bool:
    return text(name).lower() in Env.BOOLEAN_TRUE_STRINGS


def on_unless_off(name: str) -> bool:
    """A word that was not understood must not turn it off."""
    if text(name) and not flag(name) and text(name).lower() not in ("off", "0", "no", "false"):
        sys.exit(f"{name} must be on or off, and “{text(name)}” is neither.")
    return flag(name) or not text(name)


def number(name: str, default: int) -> int:
    value = text(name, str(default))
    if not re.fullmatch(r"[0-9]{1,9}|[0-9]{1,3}(,[0-9]{3}){1,2}", value):
        sys.exit(f"{name} must be a whole number, and “{value}” is not.")
    return int(value.replace(",", ""))


def folder(name: str, default: Path) -> Path:
    path = Path(text(name) or default).expanduser()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        sys.exit(f"Cannot use {path} as {name}: {error.strerror}.")
    if not os.access(path, os.W_OK):
        sys.exit(f"Cannot use {path} as {name}: this user may not write to it.")
    return path


def url(name: str, example: str, schemes: Collection[str] = WEB, default: str = "") -> str:
    """The message never repeats the value, which may hold a password."""
    value = text(name, default)
    if value and not _is_url(value, schemes):
        hint = " Percent-encode any / ? # or @ in the password." if "@" in example else ""
        sys.exit(f"{name} must look like {example}.{hint}")
    return value


def domain(name: str) -> str:
    """As an https address. Caddy reads the same setting, so it must be only the name."""
    value = text(name).lower()
    if value and not re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)*", value):
        sys.exit(f"{name} must be only a name, such as wars.example.org, and “{value}” is not.")
    return value and f"https://{value}"


def site_url(name: str, default: str) -> str:
    if not text(name, default):
        return ""
    parts = urlsplit(url(name, "https://broadside.example.org", default=default).lower())
    if parts.path.strip("/") or parts.query or parts.fragment:
        sys.exit(f"{name} must end with its host or port. The site cannot live under a path.")
    return f"{parts.scheme}://{parts.netloc}"


def origins(name: str, default: str) -> list[str]:
    """Hosts, with commas. Each means https unless it says otherwise, and may begin with `*.`."""
    found = []
    for each in text(name, default).lower().replace(",", " ").split():
        parts = re.fullmatch(r"(https?://)?((?:\*\.)?[a-z0-9.-]+(?::[0-9]{1,5})?)/?", each)
        if not parts:
            sys.exit(f"{name} must list hosts such as *.push.apple.com, and “{each}” is not one.")
        found.append((parts[1] or "https://") + parts[2])
    return found


def database(name: str, sqlite_file: Path) -> dict[str, Any]:
    value = url(name, "postgres://user:password@host/name", ("postgres", "postgresql", "sqlite"))
    if not value:
        return {"ENGINE": "django.db.backends.sqlite3", "NAME": sqlite_file}
    config: dict[str, Any] = Env.db_url_config(value)
    if config["NAME"] in ("", ":memory:"):
        sys.exit(f"{name} must end with the name of a database.")
    if "postgresql" in config["ENGINE"] and not find_spec("psycopg"):
        sys.exit(f"{name} needs Broadside installed with its extra: pip install '.[postgres]'")
    return config


def mail(name: str) -> dict[str, Any]:
    """Django's EMAIL_* settings, or none."""
    value = url(name, "smtp+tls://user:password@host:587", Env.EMAIL_SCHEMES)
    config = dict(Env.email_url_config(value)) if value else {}
    if config.get("EMAIL_USE_TLS") and config["EMAIL_PORT"] == 465:  # which never takes STARTTLS
        config |= {"EMAIL_USE_TLS": False, "EMAIL_USE_SSL": True}
    return config


def _is_url(value: str, schemes: Collection[str]) -> bool:
    try:
        parts = urlsplit(value)
        has_address = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return parts.scheme in schemes and (has_address or parts.scheme in NEED_NO_HOST)
