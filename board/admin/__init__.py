from board.admin import cases, players, threads

__all__ = ["cases", "players", "threads"]
