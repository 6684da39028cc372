"""Where Django looks for the moderators' pages."""

import board.moderation.admin.cases
import board.moderation.admin.players
import board.moderation.admin.redaction
import board.moderation.admin.threads
import board.tournaments.admin  # noqa: F401
