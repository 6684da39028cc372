"""Gets the database ready to serve. Every step can be repeated."""

import sys

from django.conf import settings
from django.core.management import call_command

from accounts.models import User
from broadside import demo as demo_site
from broadside import founding
from broadside.models import DemoMark


def prepare(*, demo: bool) -> None:
    call_command("migrate", interactive=False, verbosity=0)
    is_demo = DemoMark.objects.exists()
    if is_demo and not demo:
        sys.exit("This database holds the demo, whose passwords are public. Serve it with --demo.")
    if demo and not is_demo:
        if User.objects.exists():
            sys.exit("This database holds a real site. Give the demo an empty BROADSIDE_DATA_DIR.")
        demo_site.fill()


def greeting(*, demo: bool) -> str:
    lines = [f"{settings.SITE_NAME} is at {settings.SITE_URL}/", f"Data: {settings.DATA_DIR}"]
    if demo:
        lines += [
            f"Demo accounts: {', '.join(demo_site.ACCOUNTS)}",
            f"Their password: {demo_site.PASSWORD}",
        ]
    elif not founding.is_founded():
        lines += ["This site is new. Create its governor with this one-time link:", founding.link()]
    return "\n".join(lines)
