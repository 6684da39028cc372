"""Where Django looks for the moderators' pages."""

from board.moderation.admin import cases, players, threads, words

__all__ = ["cases", "players", "threads", "words"]
