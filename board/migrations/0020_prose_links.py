import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("board", "0019_device_sessions"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="post",
            name="hidden_posts",
        ),
        migrations.RemoveField(
            model_name="illustration",
            name="posts",
        ),
        migrations.AddField(
            model_name="case",
            name="place_name",
            field=models.TextField(blank=True, serialize=False),
        ),
        migrations.AddField(
            model_name="illustration",
            name="is_deleted",
            field=models.BooleanField(db_index=True, default=False),
        ),
        migrations.AddField(
            model_name="notice",
            name="post",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="notices",
                to="board.post",
            ),
        ),
        migrations.AddField(
            model_name="post",
            name="deleted_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="post",
            name="full_text",
            field=models.TextField(blank=True, editable=False, serialize=False),
        ),
        migrations.AddField(
            model_name="post",
            name="illustrations",
            field=models.ManyToManyField(
                editable=False, related_name="%(class)ss", serialize=False, to="board.illustration"
            ),
        ),
        migrations.AddField(
            model_name="post",
            name="quoted_posts",
            field=models.ManyToManyField(
                editable=False, related_name="quoting_%(class)ss", serialize=False, to="board.post"
            ),
        ),
        migrations.AddField(
            model_name="revision",
            name="full_text",
            field=models.TextField(blank=True, editable=False, serialize=False),
        ),
        migrations.AddField(
            model_name="revision",
            name="illustrations",
            field=models.ManyToManyField(
                editable=False, related_name="%(class)ss", serialize=False, to="board.illustration"
            ),
        ),
        migrations.AddField(
            model_name="revision",
            name="kept_until",
            field=models.DateTimeField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="revision",
            name="quoted_posts",
            field=models.ManyToManyField(
                editable=False, related_name="quoting_%(class)ss", serialize=False, to="board.post"
            ),
        ),
        migrations.AddField(
            model_name="ruling",
            name="is_appealed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="thread",
            name="is_deleted",
            field=models.BooleanField(default=False),
        ),
    ]
