"""The real settings, with a quick hash, since the browser tests sign in hundreds of times."""

from broadside.settings import *  # noqa: F403

PASSWORD_HASHERS = [
    "django.contrib.auth.hashers.MD5PasswordHasher",
    "django.contrib.auth.hashers.PBKDF2PasswordHasher",  # for the demo's accounts
]
