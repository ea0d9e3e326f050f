from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bookings", "0001_initial"),
    ]

    operations = [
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
                ],
                max_length=10,
            ),
        ),
    ]
