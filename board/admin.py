"""Imports the board's admin modules, for Django's autodiscovery."""

import board.moderation.admin.cases
import board.moderation.admin.players
import board.moderation.admin.redaction
import board.moderation.admin.threads
import board.tournaments.admin  # noqa: F401
