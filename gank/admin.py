"""Imports the admin modules, for Django's autodiscovery."""

import gank.campaigns.admin
import gank.catalogue.admin
import gank.moderation.admin
import gank.moderation.tools  # noqa: F401
