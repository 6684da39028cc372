from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("gank", "0004_removable_words"),
    ]

    operations = [
        migrations.AddField(
            model_name="catalogueentry",
            name="withdrawn",
            field=models.BooleanField(
                default=False,
                help_text="It is no longer offered. Sheets and fights that have it keep it.",
            ),
        ),
        migrations.AddField(
            model_name="movekind",
            name="withdrawn",
            field=models.BooleanField(
                default=False,
                help_text="It is no longer offered. Sheets and fights that have it keep it.",
            ),
        ),
        migrations.AddField(
            model_name="statekind",
            name="withdrawn",
            field=models.BooleanField(
                default=False,
                help_text="It is no longer offered. Sheets and fights that have it keep it.",
            ),
        ),
        migrations.AlterField(
            model_name="catalogueentry",
            name="published",
            field=models.BooleanField(
                default=False,
                help_text="The rulebook then marks it Published.",
                verbose_name="from Gank's own pages",
            ),
        ),
        migrations.AlterField(
            model_name="movekind",
            name="published",
            field=models.BooleanField(
                default=False,
                help_text="The rulebook then marks it Published.",
                verbose_name="from Gank's own pages",
            ),
        ),
        migrations.AlterField(
            model_name="statekind",
            name="published",
            field=models.BooleanField(
                default=False,
                help_text="The rulebook then marks it Published.",
                verbose_name="from Gank's own pages",
            ),
        ),
    ]
