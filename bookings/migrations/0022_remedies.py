import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bookings", "0021_negotiated_fares"),
    ]

    operations = [
        migrations.AddField(
            model_name="booking",
            name="has_problems",
            field=models.BooleanField(
                default=False, help_text="For sorting lists. Its summary says what they are."
            ),
        ),
        migrations.AddField(
            model_name="change",
            name="needed_by",
            field=models.DateTimeField(
                help_text="Of a rescue: the earliest goes first.", null=True
            ),
        ),
        migrations.AddField(
            model_name="change",
            name="rescue",
            field=models.TextField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="change",
            name="slot",
            field=models.CharField(
                blank=True, help_text="Of what is added, if anything.", max_length=20
            ),
        ),
        migrations.AddField(
            model_name="change",
            name="travelers",
            field=models.JSONField(default=list, help_text="Ids of those whom it is for."),
        ),
        migrations.AddField(
            model_name="option",
            name="remedy",
            field=models.TextField(
                editable=False,
                help_text="On a trip with problems, all that choosing it does.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="quote",
            name="amendment",
            field=models.TextField(
                editable=False, help_text="Set if the trip was booked already.", null=True
            ),
        ),
        migrations.AddField(
            model_name="reservation",
            name="accepted_at",
            field=models.DateTimeField(help_text="When its new times were accepted.", null=True),
        ),
        migrations.AddField(
            model_name="reservation",
            name="amends",
            field=models.BooleanField(
                default=False, help_text="The trip was booked before its quote."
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
                    ("stranded", "No way on was booked"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="change",
            name="listing",
            field=models.OneToOneField(
                help_text="It holds the options.",
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="bookings.listing",
            ),
        ),
        migrations.AlterField(
            model_name="change",
            name="part",
            field=models.ForeignKey(
                help_text="What it is about.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="bookings.reservation",
            ),
        ),
        migrations.AlterField(
            model_name="change",
            name="release",
            field=models.TextField(
                editable=False, help_text="On which the old part would be cancelled.", null=True
            ),
        ),
    ]
