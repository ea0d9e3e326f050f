from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.utils.crypto import salted_hmac


def key_fingerprints(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """So that a POST from before the upgrade is still recognised when it is repeated."""
    requests = apps.get_model("bookings", "IdempotentRequest").objects
    for pk, digest in list(requests.values_list("pk", "fingerprint")):
        keyed = salted_hmac("idempotency", digest, algorithm="sha256").hexdigest()
        requests.filter(pk=pk).update(fingerprint=keyed)


class Migration(migrations.Migration):
    dependencies = [("bookings", "0004_link_notices_to_cases")]

    operations = [migrations.RunPython(key_fingerprints, migrations.RunPython.noop)]
