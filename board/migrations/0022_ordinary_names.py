from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models
from django.db.migrations.operations.base import Operation


class SetParent(Operation):
    """RenameModel leaves a child's bases as they were, so they are changed around it."""

    def __init__(self, parent: Any) -> None:
        self.parent = parent

    def state_forwards(self, app_label: str, state: Any) -> None:
        for child in (("gank", "encounter"), ("jimothy", "war")):
            state.models[child].bases = (self.parent,)
            state.reload_model(*child)

    def database_forwards(self, *arguments: Any) -> None:
        pass

    def database_backwards(self, *arguments: Any) -> None:
        pass


class Migration(migrations.Migration):
    dependencies = [
        ("board", "0021_jobs_and_clock_jumps"),
        ("broadside", "0003_link_prose"),
        ("gank", "0010_narrators_in_fights"),
        ("jimothy", "0013_former_names"),
    ]
    operations = [
        migrations.RemoveConstraint("entry", "one_entry_a_number"),
        migrations.RemoveIndex("post", "voiced_posts"),
        SetParent(models.Model),
        migrations.RenameModel("Match", "Fight"),
        SetParent("board.fight"),
        migrations.RenameModel("Notice", "Notification"),
        migrations.RenameModel("Prompt", "FightTask"),
        migrations.RenameModel("Receipt", "IdempotencyKey"),
        migrations.RenameModel("Illustration", "PostImage"),
        migrations.RenameField("seat", "match", "fight"),
        migrations.RenameField("seat", "prompt", "task_code"),
        migrations.RenameField("entry", "match", "fight"),
        migrations.RenameField("fighttask", "match", "fight"),
        migrations.RenameField("challenge", "match", "fight"),
        migrations.RenameField("leg", "match", "fight"),
        migrations.RenameField("outgoing", "notice", "notification"),
        migrations.RenameField("post", "voice", "persona"),
        migrations.RenameField("post", "hearers", "recipients"),
        migrations.RenameField("post", "illustrations", "post_images"),
        migrations.RenameField("revision", "illustrations", "post_images"),
        migrations.RenameField("readmarker", "voice", "persona"),
        migrations.RenameField("thread", "edition", "cache_version"),
        migrations.RenameIndex(
            model_name="fight",
            new_name="board_fight_status_da527d_idx",
            old_name="board_match_status_f185ea_idx",
        ),
        migrations.AlterField(
            model_name="fighttask",
            name="fight",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="fight_tasks",
                to="board.fight",
            ),
        ),
        migrations.AlterField(
            model_name="fighttask",
            name="player",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="fight_tasks",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AlterField(
            model_name="notification",
            name="player",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="notifications",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AlterField(
            model_name="notification",
            name="post",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="notifications",
                to="board.post",
            ),
        ),
        migrations.AlterField(
            model_name="postimage",
            name="player",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="post_images",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("persona", ""), _negated=True),
                fields=["persona"],
                name="persona_posts",
            ),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(
                models.F("fight"), models.F("number"), name="one_entry_a_number"
            ),
        ),
    ]
