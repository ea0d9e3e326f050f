"""A deployment that has signed already keeps its key."""

import json

import django.utils.timezone
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def adopt_key_in_use(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    database = editor.connection.alias
    last = apps.get_model("audit", "Checkpoint").objects.using(database).order_by("number").last()
    if last is None:
        return
    key = last.key
    # A rotation is sealed by the old key, so its successor may have signed nothing yet.
    if seal := last.seals.filter(chain="keys").first():
        events = apps.get_model("audit", "Event").objects.using(database)
        rotation = events.get(chain="keys", seq=seal.seq)
        key = json.loads(rotation.content or "{}").get("to", key)
    apps.get_model("audit", "AdoptedKey").objects.using(database).create(number=1, key=key)


class Migration(migrations.Migration):
    dependencies = [("audit", "0002_append_only")]

    operations = [
        migrations.CreateModel(
            name="AdoptedKey",
            fields=[
                ("number", models.PositiveIntegerField(primary_key=True, serialize=False)),
                ("key", models.CharField(max_length=64)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={"ordering": ["number"], "default_permissions": []},
        ),
        migrations.RunPython(adopt_key_in_use, migrations.RunPython.noop),
    ]
