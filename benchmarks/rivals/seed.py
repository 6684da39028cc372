"""Gives django-machina a thread of 1,000 posts, and prints what to ask it for, as JSON."""

import json

import django

django.setup()

from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import transaction
from django.test import Client
from django.urls import reverse
from machina.apps.forum.models import Forum
from machina.apps.forum_conversation.models import Post, Topic

from benchmarks.prose import prose


@transaction.atomic
def fill() -> dict[str, str]:
    players = [User.objects.create_user(name) for name in ("north", "south")]
    forum = Forum.objects.create(name="Wars", type=Forum.FORUM_POST)
    topic = Topic.objects.create(
        forum=forum, poster=players[0], subject="War", type=Topic.TOPIC_POST, status=0
    )
    for number in range(1000):
        author = players[number % 2]
        Post.objects.create(topic=topic, poster=author, subject="War", content=prose(number))
    client = Client()
    client.force_login(players[0])
    where = [forum.slug, forum.pk, topic.slug, topic.pk]
    return {
        "url": reverse("forum_conversation:topic", args=where),
        "reply": reverse("forum_conversation:post_create", args=where),
        "session": client.cookies["sessionid"].value,
    }


if __name__ == "__main__":
    call_command("migrate", verbosity=0)
    print(json.dumps(fill()))
