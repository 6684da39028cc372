from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from accounts import services
from accounts.models import governors, player_called
from board.referee import listed


class Command(BaseCommand):
    help = "Turn off a locked-out governor's two-factor codes, and print a password reset link."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", nargs="?", help="any player; default: the governor")

    def handle(self, *, name: str | None, **options: Any) -> None:
        in_office = list(governors())
        if not in_office:
            raise CommandError(
                "This site has no governor. The log of `serve` has a link that makes one."
            )
        player = player_called(name) if name else in_office[0] if len(in_office) == 1 else None
        if player is None or not player.is_active:
            asked = f"Nobody who can sign in is called {name}." if name else "Name one of them."
            raise CommandError(f"{asked} The site is governed by {listed(map(str, in_office))}.")
        link = services.reset_sign_in(player)
        if not settings.PUBLIC_URL:
            self.stdout.write("If the site is served on another port, change the link to match.")
        self.stdout.write(
            f"Two-factor codes are off for {player}. This link sets a new password, once:\n{link}"
        )
