from typing import Any

import django.db.models.deletion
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
    dependencies = [("board", "0022_ordinary_names"), ("jimothy", "0013_former_names")]
    operations = [
        migrations.RemoveConstraint("confirmation", "one_word_a_player"),
        migrations.RemoveConstraint("boardpost", "one_copy_of_a_post"),
        migrations.RemoveIndex("boardpost", "jimothy_boa_board_i_8862ee_idx"),
        migrations.RenameModel("MessageBoard", "Rmb"),
        migrations.RenameModel("BoardWar", "RmbWar"),
        migrations.RenameModel("BoardPost", "RmbPost"),
        # With a constraint, SQLite would copy the table and leave other tables' keys behind.
        migrations.AlterField("war", "match_ptr", parent_link(db_constraint=False)),
        migrations.RenameField("war", "match_ptr", "fight_ptr"),
        migrations.AlterField("war", "fight_ptr", parent_link(db_constraint=True)),
        migrations.RenameField("nation", "illustrations", "post_images"),
        migrations.RenameField("region", "illustrations", "post_images"),
        migrations.RenameField("rmb", "sweep_began", "rescan_began"),
        migrations.RenameField("rmb", "sweep_from", "rescan_from"),
        migrations.RenameField("rmbwar", "board", "rmb"),
        migrations.RenameField("rmbpost", "board", "rmb"),
        migrations.RenameField("rmbpost", "board_war", "rmb_war"),
        migrations.RenameField("confirmation", "board_war", "rmb_war"),
        migrations.RenameIndex(
            model_name="rmbpost",
            new_name="jimothy_rmb_number_1ca778_idx",
            old_name="jimothy_boa_number_d847cf_idx",
        ),
        migrations.AlterField(
            model_name="rmb",
            name="region",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="rmb", to="jimothy.region"
            ),
        ),
        migrations.AlterField(
            model_name="rmbwar",
            name="war",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="rmb_war",
                to="jimothy.war",
            ),
        ),
        migrations.AddIndex(
            model_name="rmbpost",
            index=models.Index(
                fields=["rmb", "nation", "at"], name="jimothy_rmb_rmb_id_88e61e_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="confirmation",
            constraint=models.UniqueConstraint(
                models.F("player"), models.F("rmb_war"), name="one_word_a_player"
            ),
        ),
        migrations.AddConstraint(
            model_name="rmbpost",
            constraint=models.UniqueConstraint(
                models.F("rmb"), models.F("number"), name="one_copy_of_a_post"
            ),
        ),
    ]
