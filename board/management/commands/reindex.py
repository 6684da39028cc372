from typing import Any

from django.core.management.base import BaseCommand
from django.db import transaction

from board.search import index


class Command(BaseCommand):
    help = "Build the search index afresh."

    @transaction.atomic
    def handle(self, **options: Any) -> None:
        index.rebuild()
