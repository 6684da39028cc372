"""Imports the admin modules, so that Django's autodiscovery registers them."""

import jimothy.importing.admin
import jimothy.moderation.admin.nations
import jimothy.moderation.admin.requests
import jimothy.moderation.admin.tools
import jimothy.rmb.admin  # noqa: F401
