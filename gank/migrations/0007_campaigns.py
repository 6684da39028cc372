import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import gank.models.campaigns


class Migration(migrations.Migration):
    dependencies = [
        ("board", "0014_campaigns"),
        ("gank", "0006_storytellers"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Campaign",
            fields=[
                (
                    "forum_ptr",
                    models.OneToOneField(
                        auto_created=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        parent_link=True,
                        primary_key=True,
                        serialize=False,
                        to="board.forum",
                    ),
                ),
                ("pitch", models.TextField(blank=True)),
                ("pitch_html", models.TextField(blank=True)),
                ("call", models.CharField(blank=True, max_length=300)),
                (
                    "token",
                    models.CharField(
                        default=gank.models.campaigns.new_token, max_length=24, unique=True
                    ),
                ),
                ("notes", models.TextField(blank=True)),
                ("score_points", models.PositiveSmallIntegerField(default=30)),
                ("extra_points", models.PositiveSmallIntegerField(default=20)),
                ("free_pairing", models.BooleanField(default=False)),
                ("turn_hours", models.PositiveSmallIntegerField(default=72, null=True)),
            ],
            bases=("board.forum",),
        ),
        migrations.CreateModel(
            name="Candidate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_invited", models.BooleanField()),
                ("message", models.TextField(blank=True)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Cue",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Handout",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField()),
                ("text", models.TextField()),
                ("html", models.TextField()),
                ("is_shown", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Happening",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("days", models.PositiveSmallIntegerField(default=0)),
                ("changes", models.JSONField(default=list)),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Presence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("count", models.PositiveSmallIntegerField(default=1)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Scene",
            fields=[
                (
                    "thread",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="board.thread",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="WaitingClash",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("move", models.JSONField()),
                ("may_be_refused", models.BooleanField()),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.RemoveIndex(
            model_name="character",
            name="gank_charac_status_985ff3_idx",
        ),
        migrations.AddField(
            model_name="character",
            name="approval",
            field=models.CharField(
                choices=[
                    ("approved", "Approved"),
                    ("asked", "Awaits a narrator"),
                    ("sent_back", "Sent back"),
                    ("away", "Its player has left"),
                ],
                default="approved",
                max_length=9,
            ),
        ),
        migrations.AddField(
            model_name="character",
            name="is_cast",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="character",
            name="is_unseen",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="character",
            name="moves",
            field=models.ManyToManyField(related_name="+", to="gank.movekind"),
        ),
        migrations.AddField(
            model_name="character",
            name="recurs",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="encounter",
            name="opened_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="board.post",
            ),
        ),
        migrations.AddField(
            model_name="encounter",
            name="told_in",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="board.post",
            ),
        ),
        migrations.AddField(
            model_name="feat",
            name="days_left",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="alteration",
            name="encounter",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="alterations",
                to="gank.encounter",
            ),
        ),
        migrations.AlterField(
            model_name="character",
            name="name_key",
            field=models.CharField(max_length=160),
        ),
        migrations.AlterField(
            model_name="movekind",
            name="name",
            field=models.CharField(max_length=40),
        ),
        migrations.AlterField(
            model_name="statekind",
            name="name",
            field=models.CharField(max_length=40),
        ),
        migrations.AddField(
            model_name="campaign",
            name="picture",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="board.picture",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="talk",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="board.thread",
            ),
        ),
        migrations.AddField(
            model_name="catalogueentry",
            name="campaign",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="gank.campaign",
            ),
        ),
        migrations.AddField(
            model_name="character",
            name="campaign",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="characters",
                to="gank.campaign",
            ),
        ),
        migrations.AddField(
            model_name="encounter",
            name="campaign",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="encounters",
                to="gank.campaign",
            ),
        ),
        migrations.AddField(
            model_name="movekind",
            name="campaign",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="gank.campaign",
            ),
        ),
        migrations.AddField(
            model_name="statekind",
            name="campaign",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="gank.campaign",
            ),
        ),
        migrations.AddIndex(
            model_name="character",
            index=models.Index(
                condition=models.Q(("campaign", None)),
                fields=["status", "-ranking", "id"],
                name="ranked",
            ),
        ),
        migrations.AddConstraint(
            model_name="character",
            constraint=models.UniqueConstraint(
                models.F("name_key"), condition=models.Q(("campaign", None)), name="one_of_a_name"
            ),
        ),
        migrations.AddConstraint(
            model_name="character",
            constraint=models.UniqueConstraint(
                models.F("campaign"),
                models.F("is_cast"),
                models.F("name_key"),
                name="one_in_a_campaign",
            ),
        ),
        migrations.AddConstraint(
            model_name="movekind",
            constraint=models.UniqueConstraint(
                models.F("name"), condition=models.Q(("campaign", None)), name="one_move"
            ),
        ),
        migrations.AddConstraint(
            model_name="statekind",
            constraint=models.UniqueConstraint(
                models.F("name"), condition=models.Q(("campaign", None)), name="one_state"
            ),
        ),
        migrations.AddField(
            model_name="candidate",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="candidates",
                to="gank.campaign",
            ),
        ),
        migrations.AddField(
            model_name="candidate",
            name="player",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="candidacies",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="cue",
            name="player",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="cues",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="handout",
            name="author",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="handouts",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="handout",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="handouts",
                to="gank.campaign",
            ),
        ),
        migrations.AddField(
            model_name="happening",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="happenings",
                to="gank.campaign",
            ),
        ),
        migrations.AddField(
            model_name="happening",
            name="characters",
            field=models.ManyToManyField(related_name="+", to="gank.character"),
        ),
        migrations.AddField(
            model_name="happening",
            name="post",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="board.post"
            ),
        ),
        migrations.AddField(
            model_name="presence",
            name="character",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="presences",
                to="gank.character",
            ),
        ),
        migrations.AddField(
            model_name="scene",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="scenes",
                to="gank.campaign",
            ),
        ),
        migrations.AddField(
            model_name="scene",
            name="recap",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="board.post",
            ),
        ),
        migrations.AddField(
            model_name="presence",
            name="scene",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="presences",
                to="gank.scene",
            ),
        ),
        migrations.AddField(
            model_name="cue",
            name="scene",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="cues", to="gank.scene"
            ),
        ),
        migrations.AddField(
            model_name="waitingclash",
            name="actor",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="gank.character"
            ),
        ),
        migrations.AddField(
            model_name="waitingclash",
            name="scene",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="clashes", to="gank.scene"
            ),
        ),
        migrations.AddField(
            model_name="waitingclash",
            name="target",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="gank.character"
            ),
        ),
        migrations.AddConstraint(
            model_name="candidate",
            constraint=models.UniqueConstraint(
                models.F("player"), models.F("campaign"), name="one_candidate_a_player"
            ),
        ),
        migrations.AddConstraint(
            model_name="presence",
            constraint=models.UniqueConstraint(
                models.F("scene"), models.F("character"), name="once_in_a_scene"
            ),
        ),
        migrations.AddConstraint(
            model_name="cue",
            constraint=models.UniqueConstraint(
                models.F("player"), models.F("scene"), name="one_cue_a_player"
            ),
        ),
        migrations.AddConstraint(
            model_name="waitingclash",
            constraint=models.UniqueConstraint(
                models.F("scene"), models.F("actor"), name="one_clash_at_a_time"
            ),
        ),
    ]
