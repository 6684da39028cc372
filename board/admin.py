"""Where Django looks for the moderators' pages."""

from board.moderation.admin import cases, players, threads, words
from board.tournaments import admin as tournaments

__all__ = ["cases", "players", "threads", "tournaments", "words"]
