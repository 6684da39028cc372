"""Sends last week's news to Discord each Monday, if the governor wants it."""

from datetime import timedelta

from django.db import transaction

from accounts import site_settings
from accounts.site_settings import SiteSettings
from board.notifications import discord
from board.time import now
from jimothy.models import Region
from jimothy.news import gather


def send_if_due() -> None:
    """The scheduler's job. Storing the day first means that two schedulers send it once."""
    today, site = now().date(), site_settings.current()
    monday = today - timedelta(days=today.weekday())
    is_wanted = discord.wants(discord.ForDiscord.NEWS) and "jimothy" not in site.games_off
    if not is_wanted or (site.news_sent_on and site.news_sent_on >= monday):
        return
    if home := Region.home():
        news = gather.of_a_week(home, monday - timedelta(days=1))
        fields = [(it.heading, "\n".join(map(str, it.lines))) for it in news.sections]
        with transaction.atomic():
            unsent = SiteSettings.objects.exclude(news_sent_on__gte=monday)
            if unsent.update(news_sent_on=today) and (fields or news.tables):
                discord.show(news.title, news.days, news.path, fields)
        site_settings.forget()
