from board.models.challenges import Challenge
from board.models.fights import Entry, Fight, FightTask, Seat
from board.models.heartbeat import Heartbeat
from board.models.idempotency import IdempotencyKey
from board.models.jobs import Job
from board.models.moderation import Case, Punishment, Ruling
from board.models.newcomers import HeldText, Invitation, Newcomer, SpamRemoval
from board.models.outbox import DeletedWebhook, Outgoing
from board.models.pages import Page
from board.models.personal import Notification, Order, ReadMarker
from board.models.pictures import Picture
from board.models.post_images import PostImage
from board.models.prose import Location, Prose
from board.models.push import Device, PushKey
from board.models.removals import Removal
from board.models.search import SearchRow
from board.models.site_version import SiteVersion
from board.models.threads import POSTS_PER_PAGE, Forum, Member, Post, Revision, Thread
from board.models.tournaments import Entrant, Honour, Leg, Season, Tie, Tournament
