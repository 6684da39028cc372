from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("board", "0020_prose_links"),
        ("jimothy", "0010_friendly_wars"),
    ]

    operations = [
        migrations.AddField(
            model_name="nation",
            name="full_text",
            field=models.TextField(blank=True, editable=False, serialize=False),
        ),
        migrations.AddField(
            model_name="nation",
            name="illustrations",
            field=models.ManyToManyField(
                editable=False, related_name="%(class)ss", serialize=False, to="board.illustration"
            ),
        ),
        migrations.AddField(
            model_name="nation",
            name="quoted_posts",
            field=models.ManyToManyField(
                editable=False, related_name="quoting_%(class)ss", serialize=False, to="board.post"
            ),
        ),
        migrations.AddField(
            model_name="region",
            name="full_text",
            field=models.TextField(blank=True, editable=False, serialize=False),
        ),
        migrations.AddField(
            model_name="region",
            name="illustrations",
            field=models.ManyToManyField(
                editable=False, related_name="%(class)ss", serialize=False, to="board.illustration"
            ),
        ),
        migrations.AddField(
            model_name="region",
            name="quoted_posts",
            field=models.ManyToManyField(
                editable=False, related_name="quoting_%(class)ss", serialize=False, to="board.post"
            ),
        ),
    ]
