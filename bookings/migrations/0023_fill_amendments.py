"""Moves what each earlier change of one part replaced and gave up onto its quote."""

import json
from typing import Any

from django.db import migrations
from django.utils import timezone


def fill(apps: Any, editor: Any) -> None:
    changes = apps.get_model("bookings", "Change").objects
    quotes = apps.get_model("bookings", "Quote").objects
    for change in changes.select_related("part").order_by("pk").iterator():
        travelers = [change.part.traveler_id] if change.part.traveler_id else []
        changes.filter(pk=change.pk).update(travelers=travelers)
    for quote in quotes.filter(lines__regex='"replaces": ?[0-9]').iterator():
        line = json.loads(quote.lines)[0]
        asked = changes.filter(part=line["replaces"], created_at__lte=quote.created_at)
        terms = asked.order_by("pk").values_list("release", flat=True).last()
        releases = [{"reservation": line["replaces"], "terms": json.loads(terms)}] if terms else []
        amendment = {"travelers": [line["traveler"]], "releases": releases}
        quotes.filter(pk=quote.pk).update(amendment=json.dumps(amendment))
    reservations = apps.get_model("bookings", "Reservation").objects
    reservations.filter(quote__amendment__isnull=False).update(amends=True)
    # A trip whose flight is cancelled already gets its remedies now, and not at its next poll.
    apps.get_model("bookings", "Booking").objects.filter(
        state="confirmed", cases__kind="mismatch", cases__closed_at=None
    ).update(next_run_at=timezone.now())


class Migration(migrations.Migration):
    dependencies = [("bookings", "0022_remedies")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
