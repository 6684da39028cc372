"""Every setting comes from the environment, and none is required. See docs/hosting.md."""

from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
from csp.constants import NONE, SELF
from platformdirs import user_data_path

from broadside.server import environment as env
from broadside.server.secret_key import stored_secret_key

django_stubs_ext.monkeypatch()  # lets annotations such as ModelAdmin[User] run

# A wheel carries templates and static files inside the package; a checkout, beside it.
PACKAGE_DIR = Path(__file__).resolve().parent
ASSET_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent

DATA_DIR = env.folder("BROADSIDE_DATA_DIR", user_data_path("broadside"))

DEBUG = env.flag("BROADSIDE_DEBUG")
SECRET_KEY = env.text("BROADSIDE_SECRET_KEY") or stored_secret_key(DATA_DIR / "secret-key")
SITE_NAME = env.text("BROADSIDE_NAME", "Broadside")
PUBLIC_URL = env.site_url("BROADSIDE_URL", env.domain("BROADSIDE_DOMAIN"))
SITE_URL = PUBLIC_URL or env.text(env.SERVED_AT, "http://127.0.0.1:8000")
BACKS_UP_DAILY = env.on_unless_off("BROADSIDE_BACKUPS")
BACKUPS_KEPT_FOR = timedelta(days=90)
NATIONSTATES_CONTACT = " ".join(env.text("BROADSIDE_NATIONSTATES_CONTACT").split())
NATIONSTATES_URL = env.text(
    "BROADSIDE_NATIONSTATES_URL", "https://www.nationstates.net/cgi-bin/api.cgi"
)
NATIONSTATES_VERSION = env.text("BROADSIDE_NATIONSTATES_VERSION", "12")
POSTS_PER_MINUTE = env.number("BROADSIDE_POSTS_PER_MINUTE", 30)
SIGN_UPS_PER_HOUR = env.number("BROADSIDE_SIGN_UPS_PER_HOUR", 60)
RATE_LIMITS = {"edits": 60, "mentions": 300, "exports": 4}  # see board/rate_limits.py
RATE_LIMITS["searches"] = RATE_LIMITS["trials"] = env.number("BROADSIDE_SEARCHES_PER_MINUTE", 60)
MOST_STREAMS = env.number("BROADSIDE_STREAMS", 5000)
SECONDS_SITE_SETTINGS_ARE_KEPT = 2  # by each process

INSTALLED_APPS = [
    "broadside",
    "gank",
    "jimothy",
    "board",
    "accounts",
    "accounts.admin_site.ModerationConfig",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.discord",
    "django_htmx",
    "template_partials",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "whitenoise.runserver_nostatic",
    "django.contrib.staticfiles",
    "django.forms",
]
MIDDLEWARE = [
    "broadside.server.compression.GZip",
    "broadside.server.mistakes.endless_redirects",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "board.forms.redirects.redirect_as_a_header",
    "board.forms.idempotency.IdempotencyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "accounts.sessions.Authentication",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "board.moderation.suspension.suspension",
    "board.signup.middleware.ReadOnlyUntilAdmitted",
    "board.forms.recover_text.expired_sign_in",
    "accounts.middleware.time_zone",
    "board.matchmaking.opponents.record_visit",
    "jimothy.wars.middleware.record_seen_declarations",
]
ROOT_URLCONF = "broadside.urls"
WSGI_APPLICATION = "broadside.wsgi.application"
TEST_RUNNER = "broadside.test_runner.PytestRunner"

# Database

DATABASES = {"default": env.database("DATABASE_URL", DATA_DIR / "broadside.sqlite3")}
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
SECONDS_A_WRITE_WAITS = 20
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A deferred transaction that later wants to write fails at once instead of waiting its turn.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": SECONDS_A_WRITE_WAITS,
        "init_command": "PRAGMA journal_mode=WAL",
    }
else:
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
    DATABASES["default"]["DISABLE_SERVER_SIDE_CURSORS"] = True  # for PgBouncer's transaction mode
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES = {
    # Rate limits live here, and every process must see the same counts.
    "default": {
        "BACKEND": "broadside.server.cache.DatabaseCache",
        "LOCATION": "cache",
        "OPTIONS": {"MAX_ENTRIES": 20_000},
    },
    # Each process has its own. It holds only what can be worked out again.
    "template_fragments": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
    "counts": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "LOCATION": "counts",
        "OPTIONS": {"MAX_ENTRIES": 20_000},
    },
}

# Pages

_PROCESSORS = [
    "django.template.context_processors.request",
    "django.template.context_processors.csrf",
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
    "board.context_processors.site",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSET_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": _PROCESSORS,
            "builtins": [
                "board.templatetags.board",
                "board.templatetags.identity",
                "board.templatetags.jinja",
                "board.templatetags.posts",
                "template_partials.templatetags.partials",
            ],
        },
    },
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [ASSET_DIR / "templates"],
        "APP_DIRS": True,  # for Django's widgets
        "OPTIONS": {
            "environment": "board.templatetags.jinja.environment",
            "context_processors": _PROCESSORS,
        },
    },
]
FORM_RENDERER = "board.forms.renderer.Renderer"
STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STATIC_ROOT.mkdir(exist_ok=True)
STATICFILES_DIRS = [ASSET_DIR / "static"]
STORAGES = {"staticfiles": {"BACKEND": "broadside.server.static_files.FingerprintedStorage"}}
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0 if DEBUG else 30 * 24 * 3600
LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = "UTC"

# Accounts

AUTH_USER_MODEL = "accounts.User"
# A session stores the path of its backend, so moving one takes a migration.
AUTHENTICATION_BACKENDS = [
    "allauth.account.auth_backends.AuthenticationBackend",
    "accounts.adapter.AccentedNameBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
SESSION_ENGINE = "accounts.sessions"
SESSION_COOKIE_AGE = 90 * 24 * 3600  # turns are days apart
ACCOUNT_ADAPTER = "board.signup.adapters.AccountAdapter"
ACCOUNT_FORMS = {
    "signup": "board.signup.forms.SignupForm",
    "add_email": "accounts.forms.AddEmailForm",
    "reset_password": "accounts.forms.ResetPasswordForm",
}
ACCOUNT_PREVENT_ENUMERATION = "strict"  # so that an unconfirmed address keeps nobody else out
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*", "password2*"]
ACCOUNT_SIGNUP_FORM_HONEYPOT_FIELD = "website"
ACCOUNT_USERNAME_VALIDATORS = "accounts.models.NAME_VALIDATORS"
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_RATE_LIMITS = {
    "signup": f"{SIGN_UPS_PER_HOUR}/h/ip",
    "nationstates": "10/m/ip",
    "audit": "30/m/ip",
}
SOCIALACCOUNT_ADAPTER = "board.signup.adapters.DiscordAdapter"
SOCIALACCOUNT_FORMS = {
    "signup": "board.signup.forms.DiscordSignupForm",
    "disconnect": "board.signup.forms.UnlinkDiscordForm",
}
SOCIALACCOUNT_AUTO_SIGNUP = False  # a player picks their own name
SOCIALACCOUNT_PROVIDERS = {"discord": {"SCOPE": ["identify"]}}
MFA_ADAPTER = "accounts.adapter.TwoFactorAdapter"
MFA_TOTP_TOLERANCE = 1  # a code may turn over while it is being typed
MFA_ALLOW_UNVERIFIED_EMAIL = True  # with no mail server, none can be verified

# Mail

_mail = env.mail("EMAIL_URL")
vars().update(_mail)
SENDS_MAIL = bool(_mail)
DELIVERY_BACKEND = _mail.get("EMAIL_BACKEND", "django.core.mail.backends.dummy.EmailBackend")
EMAIL_BACKEND = "board.notifications.send_mail.Backend"
DISCORD_WEBHOOK = env.url("BROADSIDE_DISCORD_WEBHOOK", "https://discord.com/api/webhooks/…")
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.text("BROADSIDE_FROM_EMAIL", f"broadside@{urlsplit(SITE_URL).hostname}")
ACCOUNT_EMAIL_VERIFICATION = "optional" if SENDS_MAIL else "none"

# Web Push

SENDS_PUSH = env.flag("BROADSIDE_PUSH")
PUSH_ORIGINS = env.origins(
    "BROADSIDE_PUSH_HOSTS",
    "fcm.googleapis.com, jmt17.google.com, *.push.services.mozilla.com, *.push.apple.com, "
    "*.notify.windows.com",
)

# Safety

ALLOWED_HOSTS = [urlsplit(SITE_URL).hostname or "", "localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
CSRF_FAILURE_VIEW = "broadside.server.mistakes.csrf_failure"
IS_HTTPS = urlsplit(SITE_URL).scheme == "https"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = IS_HTTPS
SECURE_SSL_HOST = urlsplit(SITE_URL).netloc
SECURE_REDIRECT_EXEMPT = ["^healthz$"]
SECURE_HSTS_SECONDS = env.number("BROADSIDE_HSTS_DAYS", 30) * 24 * 3600 if IS_HTTPS else 0
# These checks ask for HSTS on subdomains and preload, which would affect the owner's other hosts.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# The proxies whose X-Forwarded headers are trusted. `serve` has no TLS, so https implies one.
PROXIES = env.text("BROADSIDE_PROXIES", "127.0.0.1,::1" if IS_HTTPS else "")
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "img-src": [SELF, "data:"],  # the two-factor QR code
        "form-action": [SELF, "https://discord.com"],  # it applies to a form's redirect too
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},  # the 400 page explains it
    },
}
