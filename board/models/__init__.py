from board.models.log import Entry, Match, Seat
from board.models.moderation import Case, Punishment, Ruling
from board.models.pictures import Picture
from board.models.threads import POSTS_PER_PAGE, Forum, Post, Thread

__all__ = [
    "POSTS_PER_PAGE",
    "Case",
    "Entry",
    "Forum",
    "Match",
    "Picture",
    "Post",
    "Punishment",
    "Ruling",
    "Seat",
    "Thread",
]
