from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("board", "0010_removable_words"),
    ]

    operations = [
        migrations.CreateModel(
            name="DeletedWebhook",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(null=True)),
                ("is_doubted", models.BooleanField(default=False)),
                ("ballast", models.BinaryField(default=bytes)),
            ],
        ),
        migrations.AddField(
            model_name="match",
            name="referee_to_move",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="match",
            name="time_owed",
            field=models.DurationField(null=True),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(
                condition=models.Q(("time_owed__isnull", False)), fields=["time_owed"], name="owed"
            ),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(
                condition=models.Q(("referee_to_move", True)),
                fields=["game"],
                name="referee_to_move",
            ),
        ),
    ]
