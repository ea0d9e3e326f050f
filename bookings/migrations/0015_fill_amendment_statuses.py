"""Works each status out from the keys that used to imply it."""

from typing import Any

from django.db import migrations
from django.db.models import F


def fill(apps: Any, editor: Any) -> None:
    bookings = apps.get_model("bookings", "Booking").objects
    changes = apps.get_model("bookings", "Change").objects
    changes.update(status="closed")
    still_open = changes.filter(booking__change=F("pk"))
    still_open.filter(shown=False).update(status="searching")
    still_open.filter(shown=True).update(status="offered")
    quoted = still_open.exclude(booking__quote=F("quote_before"))
    quoted.update(status="quoted")
    quoted.filter(booking__quote__consent__isnull=False).update(status="awaiting_approval")
    quoted.filter(booking__state="changing").update(status="buying")

    cancellations = apps.get_model("bookings", "Cancellation").objects
    cancellations.exclude(digest="").update(status="quoted")
    current = bookings.exclude(cancellation=None).values("cancellation")
    cancellations.exclude(pk__in=current).update(status="withdrawn")
    cancellations.exclude(agreed_at=None).update(status="agreed")


class Migration(migrations.Migration):
    dependencies = [("bookings", "0014_amendment_statuses")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
