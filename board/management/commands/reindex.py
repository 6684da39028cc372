from typing import Any

from django.core.management.base import BaseCommand
from django.db import transaction

from board import search
from board.models import Post


class Command(BaseCommand):
    help = "Put every post in the search index, as after loading a dump."

    @transaction.atomic
    def handle(self, **options: Any) -> None:
        for post in Post.objects.select_related("thread").iterator():
            if post.text or post.number == 1:
                search.index(post)
