from typing import Any

from django.db import migrations


def mark_outcomes(apps: Any, schema_editor: Any) -> None:
    """Until now only the wording of a later ruling said how an appeal had ended."""
    rulings = apps.get_model("board", "Ruling").objects
    for outcome, verdict in (("stands", "stands"), ("overturned", "is overturned")):
        opening = f"On appeal, this {verdict}: "
        for review in rulings.filter(summary__startswith=opening, role="governor").order_by("pk"):
            reviewed = rulings.filter(
                subject=review.subject,
                summary=review.summary.removeprefix(opening),
                pk__lt=review.pk,
                outcome="",
                appeals__is_open=False,
            )
            if ruling := reviewed.order_by("pk").last():
                rulings.filter(pk=ruling.pk).update(outcome=outcome)
                rulings.filter(pk=review.pk).update(reviews=ruling)


class Migration(migrations.Migration):
    dependencies = [("board", "0008_rulings_reviewed")]

    operations = [migrations.RunPython(mark_outcomes, migrations.RunPython.noop)]
