"""Imports the board's admin modules, for Django's autodiscovery."""

import board.moderation.admin.cases
import board.moderation.admin.players
import board.moderation.admin.redaction
import board.moderation.admin.spam
import board.moderation.admin.threads
import board.signup.admin
import board.site.admin
import board.tournaments.admin  # noqa: F401
