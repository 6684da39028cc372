from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("board", "0020_prose_links"),
        ("gank", "0008_reason_for_sending_back"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="full_text",
            field=models.TextField(blank=True, editable=False, serialize=False),
        ),
        migrations.AddField(
            model_name="campaign",
            name="illustrations",
            field=models.ManyToManyField(
                editable=False, related_name="%(class)ss", serialize=False, to="board.illustration"
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="quoted_posts",
            field=models.ManyToManyField(
                editable=False, related_name="quoting_%(class)ss", serialize=False, to="board.post"
            ),
        ),
        migrations.AddField(
            model_name="handout",
            name="full_text",
            field=models.TextField(blank=True, editable=False, serialize=False),
        ),
        migrations.AddField(
            model_name="handout",
            name="illustrations",
            field=models.ManyToManyField(
                editable=False, related_name="%(class)ss", serialize=False, to="board.illustration"
            ),
        ),
        migrations.AddField(
            model_name="handout",
            name="quoted_posts",
            field=models.ManyToManyField(
                editable=False, related_name="quoting_%(class)ss", serialize=False, to="board.post"
            ),
        ),
    ]
