import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("board", "0007_receipts_and_prompts"),
    ]

    operations = [
        migrations.AddField(
            model_name="ruling",
            name="notes",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="ruling",
            name="outcome",
            field=models.CharField(
                blank=True,
                choices=[("stands", "Upheld on appeal"), ("overturned", "Overturned")],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="ruling",
            name="reviews",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="reviewed_by",
                to="board.ruling",
            ),
        ),
        migrations.AddField(
            model_name="thread",
            name="hidden",
            field=models.BooleanField(default=False),
        ),
    ]
