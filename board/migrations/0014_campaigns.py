import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("board", "0013_storytellers"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("narrates_since", models.DateTimeField(null=True)),
            ],
        ),
        migrations.AddField(
            model_name="forum",
            name="has_members",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="forum",
            name="is_ended",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="forum",
            name="members_only",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="notice",
            name="forum",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="board.forum",
            ),
        ),
        migrations.AddField(
            model_name="outgoing",
            name="notice",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="board.notice",
            ),
        ),
        migrations.AddField(
            model_name="post",
            name="hearers",
            field=models.ManyToManyField(related_name="whispers", to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name="post",
            name="is_whisper",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="post",
            name="slip",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="ruling",
            name="forum",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="board.forum",
            ),
        ),
        migrations.AddField(
            model_name="thread",
            name="is_closed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("is_whisper", True)), fields=["thread"], name="whispers"
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="forum",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="members",
                to="board.forum",
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="player",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="memberships",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(
                models.F("player"), models.F("forum"), name="one_member_a_player"
            ),
        ),
    ]
