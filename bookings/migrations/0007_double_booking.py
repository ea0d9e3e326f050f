"""What is needed to refuse a second ticket, and to buy under the name that was confirmed."""

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("bookings", "0006_never_resend_duffel_payments")]

    operations = [
        migrations.CreateModel(
            name="PurchaseLock",
            fields=[
                (
                    "traveler",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("taken_at", models.DateTimeField()),
            ],
            options={"default_permissions": []},
        ),
        migrations.AddField(
            "reservation",
            "first_day",
            models.DateField(editable=False, help_text="Copied from the offer.", null=True),
        ),
        migrations.AddField(
            "reservation",
            "last_day",
            models.DateField(editable=False, help_text="Copied from the offer.", null=True),
        ),
        migrations.AddField(
            "consent",
            "ticket_names",
            models.TextField(
                default="{}", editable=False, help_text="As the quote showed them, by traveler."
            ),
            preserve_default=False,
        ),
    ]
