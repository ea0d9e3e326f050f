import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bookings", "0019_remarks_and_pressed_buttons"),
    ]

    operations = [
        migrations.CreateModel(
            name="ExtrasListing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("failures", models.PositiveSmallIntegerField(default=0)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("offer", models.TextField(editable=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("asking", "Asking"),
                            ("expired", "The offer must be found again"),
                            ("found_again", "Asking about the offer that was found again"),
                            ("ready", "Ready"),
                            ("gone", "The supplier no longer has the offer"),
                            ("failed", "Failed"),
                        ],
                        default="asking",
                        max_length=11,
                    ),
                ),
                ("on_sale", models.TextField(editable=False)),
                ("read_at", models.DateTimeField(null=True)),
                (
                    "purpose",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("wishes", "To add what the request wishes for"),
                            ("choosing", "For the traveler to choose from, on the page"),
                        ],
                        max_length=8,
                    ),
                ),
                (
                    "booking",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="extras_listings",
                        to="bookings.booking",
                    ),
                ),
                (
                    "quote",
                    models.ForeignKey(
                        help_text="The one that waits for it.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="bookings.quote",
                    ),
                ),
                (
                    "search",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="bookings.search",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "default_permissions": [],
            },
        ),
    ]
