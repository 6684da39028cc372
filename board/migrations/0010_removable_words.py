import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("board", "0009_outcomes_of_appeals"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Removal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField(unique=True)),
                ("source", models.CharField(blank=True, max_length=60)),
                ("row_id", models.BigIntegerField(null=True)),
                ("home", models.CharField(max_length=60)),
                ("home_id", models.BigIntegerField()),
                ("threads", models.JSONField()),
                ("was", models.TextField()),
                ("left", models.TextField(blank=True)),
                ("stand_in", models.CharField(blank=True, max_length=30)),
                ("name_key", models.TextField(blank=True, db_index=True)),
                ("in_force", models.BooleanField(default=True)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="case",
            name="one_case_a_post",
        ),
        migrations.AddField(
            model_name="case",
            name="accused",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="case",
            name="concerns",
            field=models.ManyToManyField(
                related_name="reports_against", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="case",
            name="place",
            field=models.CharField(blank=True, max_length=30),
        ),
        migrations.AddField(
            model_name="case",
            name="place_id",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AlterField(
            model_name="punishment",
            name="detail",
            field=models.CharField(blank=True),
        ),
        migrations.AlterField(
            model_name="thread",
            name="title",
            field=models.CharField(),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("hidden", True)), fields=["thread"], name="hidden_posts"
            ),
        ),
        migrations.AddConstraint(
            model_name="case",
            constraint=models.UniqueConstraint(
                models.F("kind"),
                models.F("player"),
                models.F("post"),
                condition=models.Q(("is_open", True), ("kind", "dispute"), _connector="OR"),
                name="one_case_a_post",
            ),
        ),
        migrations.AddField(
            model_name="removal",
            name="player",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="removals",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
    ]
