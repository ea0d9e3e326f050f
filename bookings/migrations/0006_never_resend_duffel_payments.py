"""A payment for a Duffel hold that was under way at the upgrade must not be sent again either."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def forbid_resending(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    payments = apps.get_model("bookings", "Step").objects.filter(
        reservation__supplier="duffel", operation="flight.ticket", doubt="look_up"
    )
    payments.filter(status__in=["in_doubt", "absent"]).update(doubt="ask_if_absent")


class Migration(migrations.Migration):
    dependencies = [("bookings", "0005_keyed_fingerprints")]

    operations = [migrations.RunPython(forbid_resending, migrations.RunPython.noop, elidable=True)]
