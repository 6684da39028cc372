"""What is posted on a followed board, and what the officers see of it."""

REGION = "/jimothy/regions/jimothy/"
TUSK, GRENADIA = "tusk_reach", "grenadia"
OPENING = "We hit [nation]Grenadia[/nation] for 6 damage. Current HP: 20"


def hit(damage, hp):
    return f"We deal {damage} damage. Current HP: {hp}"


def queue(officer):
    return officer.get("/admin/").texts("#queue li")
