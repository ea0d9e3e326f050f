from django.db import migrations, models

CHANGE = [
    ("searching", "Searching"),
    ("offered", "Offered"),
    ("quoted", "Quoted"),
    ("awaiting_approval", "Awaiting Approval"),
    ("buying", "Buying"),
    ("closed", "Closed"),
]
CANCELLATION = [
    ("asking", "Asking Suppliers"),
    ("quoted", "Quoted"),
    ("agreed", "Agreed"),
    ("withdrawn", "Withdrawn"),
]


class Migration(migrations.Migration):
    dependencies = [("bookings", "0013_reply_parts_and_taken_up")]

    operations = [
        migrations.AddField(
            "change", "status", models.CharField(choices=CHANGE, default="searching", max_length=20)
        ),
        migrations.AddField(
            "cancellation",
            "status",
            models.CharField(choices=CANCELLATION, default="asking", max_length=20),
        ),
    ]
