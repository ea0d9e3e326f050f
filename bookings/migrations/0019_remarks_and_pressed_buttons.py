from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bookings", "0018_offices_and_place_lookups"),
    ]

    operations = [
        migrations.AddField(
            model_name="booking",
            name="remarks",
            field=models.TextField(default="[]", editable=False),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="message",
            name="pressed",
            field=models.TextField(
                editable=False,
                help_text="The button that sent it, if a page named one by its id.",
                null=True,
            ),
        ),
        migrations.AlterField(
            model_name="case",
            name="kind",
            field=models.CharField(
                choices=[
                    ("doubt", "Outcome unknown"),
                    ("undo", "Could not be undone"),
                    ("capture", "Card not charged"),
                    ("refund", "Card not refunded"),
                    ("mismatch", "Supplier's record differs"),
                    ("orphan", "Unknown to any booking"),
                    ("account", "Account or card needs attention"),
                    ("stalled", "Booking stalled"),
                    ("unsent", "Notice not delivered"),
                    ("request", "Traveler's request"),
                    ("remark", "Special request"),
                    ("callback", "Asked for a person"),
                ],
                max_length=10,
            ),
        ),
    ]
