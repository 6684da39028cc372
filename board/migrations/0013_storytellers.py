import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import board.time


class Migration(migrations.Migration):
    dependencies = [
        ("board", "0012_search_terms"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Illustration",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=40, unique=True)),
                ("alt", models.CharField(max_length=200)),
                ("large", models.BinaryField()),
                ("small", models.BinaryField()),
                ("size", models.PositiveIntegerField()),
                ("at", models.DateTimeField(default=board.time.now)),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.AddField(
            model_name="post",
            name="voice",
            field=models.CharField(blank=True, max_length=40),
        ),
        migrations.AddField(
            model_name="readmarker",
            name="dismissed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="readmarker",
            name="voice",
            field=models.CharField(blank=True, max_length=40),
        ),
        migrations.AddField(
            model_name="thread",
            name="announced_until",
            field=models.DateTimeField(db_index=True, null=True),
        ),
        migrations.AlterField(
            model_name="notice",
            name="kind",
            field=models.CharField(
                choices=[
                    ("turn", "Something waits on me"),
                    ("reminder", "My time is running out"),
                    ("result", "A fight of mine ends"),
                    ("news", "Something else happens to my nation or character"),
                    ("ruling", "A ruling concerns me"),
                    ("mention", "Someone mentions or quotes me"),
                    ("reply", "A thread that I follow has a new post"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("voice", ""), _negated=True),
                fields=["voice"],
                name="voiced_posts",
            ),
        ),
        migrations.AddField(
            model_name="illustration",
            name="player",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="illustrations",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="illustration",
            name="posts",
            field=models.ManyToManyField(related_name="illustrations", to="board.post"),
        ),
    ]
