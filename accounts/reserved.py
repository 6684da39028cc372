"""Names and email addresses that outlive their accounts. Only keyed hashes of them are stored."""

from allauth.account.models import EmailAddress
from django.conf import settings
from django.utils.crypto import salted_hmac

from accounts import names
from accounts.models import BarredEmail, ReservedName, User

NAME_IS_RESERVED = "That name, or one just like it, belonged to a deleted account. Pick another."


def reserve_name(player: User) -> None:
    """Reserves the current name, and the original one if a moderator has changed it."""
    both = {player.username, player.folded_name or player.username}
    shapes = {shape for name in both for shape in names.shapes(name, is_taken=True)}
    rows = [ReservedName(digest=_digest(*shape)) for shape in shapes]
    ReservedName.objects.bulk_create(rows, ignore_conflicts=True)


def is_name_reserved(name: str) -> bool:
    digests = [_digest(*shape) for shape in names.shapes(name)]
    return ReservedName.objects.filter(digest__in=digests).exists()


def bar_emails(player: User, *, even_unconfirmed: bool = False) -> None:
    """If the site sends mail, an unconfirmed address is usually spared: it may be a stranger's."""
    addresses = EmailAddress.objects.filter(user=player)
    is_every = even_unconfirmed or not settings.SENDS_MAIL
    for address in addresses if is_every else addresses.filter(verified=True):
        player.barred_emails.get_or_create(digest=email_digest(address.email))


def is_email_barred(email: str, *, asking: User | None = None) -> bool:
    barred = BarredEmail.objects.filter(digest=email_digest(email))
    return barred.exclude(player=asking).exists()


def email_digest(email: str) -> str:
    """Ignores a "+" suffix, since mail to ann+2@example.org reaches ann@example.org."""
    mailbox, _, host = email.casefold().rpartition("@")
    return _digest(mailbox.partition("+")[0], host)


def _digest(*parts: object) -> str:
    return salted_hmac("accounts.reserved", ascii(parts), algorithm="sha256").hexdigest()
