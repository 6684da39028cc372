"""The real settings, cut off from the developer's own site and mail server."""

import atexit
import os
import shutil
import tempfile

for name in list(os.environ):
    if name.startswith("BROADSIDE_") or name in ("DATABASE_URL", "EMAIL_URL"):
        del os.environ[name]
os.environ["BROADSIDE_DATA_DIR"] = tempfile.mkdtemp(prefix="broadside-tests-")
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
atexit.register(shutil.rmtree, os.environ["BROADSIDE_DATA_DIR"], ignore_errors=True)
# Workers inherit it, so it is the whole run's.
os.environ.setdefault("TEST_ORIGINALS", tempfile.mkdtemp(dir=os.environ["BROADSIDE_DATA_DIR"]))

from broadside.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
POSTS_PER_MINUTE = 1000
RATE_LIMITS = dict.fromkeys(RATE_LIMITS, 10_000)  # noqa: F405
SECONDS_SITE_SETTINGS_ARE_KEPT = 3600  # so that a count of queries does not depend on timing
WHITENOISE_AUTOREFRESH = True  # or else each test client lists every static file first
if "sqlite" in DATABASES["default"]["ENGINE"]:  # noqa: F405
    # So that a page which relies on the order of an unordered query fails on SQLite too.
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA reverse_unordered_selects=ON"  # noqa: F405
