"""Where Django looks for the moderators' pages."""

import gank.campaigns.admin
import gank.catalogue.admin
import gank.moderation.admin
import gank.moderation.tools  # noqa: F401
