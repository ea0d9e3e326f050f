"""Fills the new columns in. PostgreSQL cannot alter a table and its rows in one transaction."""

import json
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from django.db import migrations

from travelagent.domain.names import UnticketableNameError, ticket_name


def copy_days(apps: Any, editor: Any) -> None:
    reservations = apps.get_model("bookings", "Reservation").objects
    for pk, stored in reservations.exclude(offer=None).values_list("pk", "offer").iterator():
        offer = json.loads(stored)
        if offer["kind"] == "flight":
            first = offer["slices"][0]["segments"][0]["departs_at"]
            last = offer["slices"][-1]["segments"][-1]["arrives_at"]
        else:
            first, last = offer["check_in"], offer["check_out"]
        reservations.filter(pk=pk).update(first_day=first[:10], last_day=last[:10])


def note_names(apps: Any, editor: Any) -> None:
    """A quote that waits for approval has been showing the names as the profiles have them."""
    consents = apps.get_model("bookings", "Consent").objects
    for booking in apps.get_model("bookings", "Booking").objects.filter(state="awaiting_approval"):
        names = {}
        for person in (booking.traveler, *booking.companions.all()):
            given = person.ticket_first_name or person.first_name
            family = person.ticket_last_name or person.last_name
            with suppress(UnticketableNameError):
                names[person.pk] = asdict(ticket_name(given, family))
        consents.filter(quote=booking.quote_id).update(ticket_names=json.dumps(names))


class Migration(migrations.Migration):
    dependencies = [("bookings", "0007_double_booking")]

    operations = [
        migrations.RunPython(copy_days, migrations.RunPython.noop),
        migrations.RunPython(note_names, migrations.RunPython.noop),
    ]
