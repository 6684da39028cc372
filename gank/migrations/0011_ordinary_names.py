from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


def parent_link(db_constraint: bool) -> "models.OneToOneField[Any]":
    options = {"auto_created": True, "parent_link": True, "primary_key": True, "serialize": False}
    return models.OneToOneField(
        "board.fight",
        models.CASCADE,
        db_constraint=db_constraint,
        **options,  # type: ignore[arg-type]
    )


class Migration(migrations.Migration):
    dependencies = [("board", "0022_ordinary_names"), ("gank", "0010_narrators_in_fights")]
    operations = [
        migrations.RemoveConstraint("cue", "one_cue_a_player"),
        migrations.RenameModel("Cue", "SceneTask"),
        migrations.RenameModel("Presence", "SceneCharacter"),
        migrations.RenameModel("Happening", "NarratorAction"),
        # With a constraint, SQLite would copy the table and leave other tables' keys behind.
        migrations.AlterField("encounter", "match_ptr", parent_link(db_constraint=False)),
        migrations.RenameField("encounter", "match_ptr", "fight_ptr"),
        migrations.AlterField("encounter", "fight_ptr", parent_link(db_constraint=True)),
        migrations.RenameField("campaign", "illustrations", "post_images"),
        migrations.RenameField("handout", "illustrations", "post_images"),
        migrations.AlterField(
            model_name="narratoraction",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="narrator_actions",
                to="gank.campaign",
            ),
        ),
        migrations.AlterField(
            model_name="scenecharacter",
            name="character",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="scene_characters",
                to="gank.character",
            ),
        ),
        migrations.AlterField(
            model_name="scenecharacter",
            name="scene",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="scene_characters",
                to="gank.scene",
            ),
        ),
        migrations.AlterField(
            model_name="scenetask",
            name="player",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="tasks",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AlterField(
            model_name="scenetask",
            name="scene",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="tasks", to="gank.scene"
            ),
        ),
        migrations.AddConstraint(
            model_name="scenetask",
            constraint=models.UniqueConstraint(
                models.F("player"), models.F("scene"), name="one_task_a_player"
            ),
        ),
    ]
