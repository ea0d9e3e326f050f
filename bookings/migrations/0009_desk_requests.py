from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bookings", "0008_fill_days_and_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="cancellation",
            name="refused",
            field=models.JSONField(default=list, help_text="Parts that a supplier will not quote."),
        ),
        migrations.AddField(
            model_name="cancellation",
            name="unanswered",
            field=models.JSONField(default=list, help_text="Parts whose supplier did not answer."),
        ),
        migrations.AddField(
            model_name="case",
            name="refund",
            field=models.TextField(
                editable=False,
                help_text="What came back, as the desk saw it at a terminal.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="case",
            name="wish",
            field=models.CharField(
                blank=True,
                choices=[("cancel", "Cancel"), ("change", "Change")],
                help_text="Of a request.",
                max_length=6,
            ),
        ),
    ]
