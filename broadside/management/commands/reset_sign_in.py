from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from accounts import services
from accounts.models import moderators, player_called
from board.referee import listed


class Command(BaseCommand):
    help = "Turn off a locked-out governor's two-factor codes, and print a password reset link."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", nargs="?", help="any player; default: the governor")

    def handle(self, *, name: str | None, **options: Any) -> None:
        governors = list(moderators().filter(is_superuser=True))
        if not governors:
            raise CommandError(
                "This site has no governor. The log of `serve` has a link that makes one."
            )
        player = player_called(name) if name else governors[0] if len(governors) == 1 else None
        if player is None or not player.is_active:
            asked = f"Nobody who can sign in is called {name}." if name else "Name one of them."
            raise CommandError(f"{asked} The site is governed by {listed(map(str, governors))}.")
        link = services.reset_sign_in(player)
        if not settings.PUBLIC_URL:
            self.stdout.write("If the site is served on another port, change the link to match.")
        self.stdout.write(
            f"Two-factor codes are off for {player}. This link sets a new password, once:\n{link}"
        )
