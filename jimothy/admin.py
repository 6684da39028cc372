"""Where Django looks for the moderators' pages."""

import jimothy.moderation.admin.nations
import jimothy.moderation.admin.requests
import jimothy.moderation.admin.tools
import jimothy.rmb.admin  # noqa: F401
