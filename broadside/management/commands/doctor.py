from argparse import ArgumentParser
from itertools import chain
from typing import Any

from allauth.account.models import EmailAddress
from django.core.management.base import BaseCommand, CommandError

from board.referee import counted
from broadside.doctor import address, machine, services
from broadside.doctor.findings import Finding


class Command(BaseCommand):
    help = "Check this installation, and say what to do about each problem."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--mail-to", metavar="ADDRESS", help="for the test mail; default: the governor's"
        )

    def handle(self, *, mail_to: str | None, **options: Any) -> None:
        problems = self.show(machine.database(reads_it_all=True))
        if not problems:
            governors = EmailAddress.objects.filter(user__is_superuser=True).order_by(
                "-verified", "pk"
            )
            mail_to = mail_to or governors.values_list("email", flat=True).first() or ""
            problems = sum(
                map(self.show, chain(address.check(), machine.check(), services.check(mail_to)))
            )
        if problems:
            raise CommandError(f"{counted(problems, 'problem')}.")
        self.stdout.write("All is well.")

    def show(self, finding: Finding) -> int:
        """Returns 1 for a problem."""
        verdict = self.style.ERROR("PROBLEM") if finding.advice else self.style.SUCCESS("ok     ")
        self.stdout.write(f"{verdict} {finding.subject}: {finding.found}")
        if finding.advice:
            self.stdout.write(f"        What to do: {finding.advice}")
        return int(bool(finding.advice))
