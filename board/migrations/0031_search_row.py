from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("board", "0030_newest_threads_index"),
    ]

    operations = [
        migrations.CreateModel(
            name="SearchRow",
            fields=[
                ("rowid", models.BigIntegerField(primary_key=True, serialize=False)),
            ],
            options={
                "db_table": "board_search",
                "managed": False,
            },
        ),
    ]
