from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("bookings", "0015_fill_amendment_statuses")]

    operations = [migrations.RemoveField("change", "shown")]
