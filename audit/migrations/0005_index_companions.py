import json

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def index_companions(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """From each chain's last `party.named`, or the copy of it that a partial erasure kept."""
    events = apps.get_model("audit", "Event").objects.exclude(content="")
    companion = apps.get_model("audit", "Companion")
    people = apps.get_model("accounts", "User").objects.exclude(email__endswith="@erased.invalid")
    latest: dict[str, tuple[int, list[int]]] = {}
    for event in events.filter(type__in=["party.named", "chain.erased_in_part"]).iterator():
        try:
            payload = json.loads(event.content)
        except ValueError:
            continue  # It was tampered with, which the verifier reports.
        itself = {"event": event.seq, "type": event.type, "payload": payload}
        for copy in payload.get("remains", [itself]):
            if copy["type"] == "party.named":
                party = (copy["event"], copy["payload"].get("travelers", []))
                latest[event.chain_id] = max(party, latest.get(event.chain_id, party))
    for chain, (_, travelers) in latest.items():
        for person in people.filter(pk__in=travelers[1:]):
            name = f"{person.first_name} {person.last_name}".strip() or person.email
            companion.objects.create(chain_id=chain, person=person, name=name)


class Migration(migrations.Migration):
    dependencies = [("audit", "0004_companions")]

    operations = [migrations.RunPython(index_companions, migrations.RunPython.noop)]
