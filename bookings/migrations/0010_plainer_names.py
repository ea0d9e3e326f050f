from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("bookings", "0009_desk_requests")]

    operations = [
        migrations.RenameField("reservation", "fate", "desired_state"),
        migrations.RenameField("booking", "setback", "failure"),
        migrations.RenameField("booking", "stumbles", "worker_failures"),
        migrations.RenameField("booking", "unsaid", "pending_reply"),
    ]
