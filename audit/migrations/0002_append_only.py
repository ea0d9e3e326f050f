"""Triggers that refuse to change or delete evidence. Erasing an event's contents is allowed.

SQLite drops a table's triggers when a migration rebuilds the table, so any later migration that
alters one of these must install them again.
"""

from django.db import migrations
from django.db.backends.base.base import BaseDatabaseWrapper

MESSAGE = "Audit records are append-only"
HEADER = ["id", "chain_id", "seq", "type", "at", "commitment", "hash"]
NOT_AN_ERASURE = " OR ".join(
    ["NEW.content <> ''", "NEW.salt <> ''", *(f'NEW."{name}" <> OLD."{name}"' for name in HEADER)]
)
UPDATE_REFUSED_WHEN = {
    "audit_event": NOT_AN_ERASURE,
    "audit_seal": "TRUE",
    "audit_checkpoint": "TRUE",
}


def install(connection: BaseDatabaseWrapper) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "CREATE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
                f"RAISE EXCEPTION '{MESSAGE}' USING ERRCODE = 'integrity_constraint_violation'; "
                "END $$"
            )
            refuse = "EXECUTE FUNCTION audit_refuse()"
            removal = "DELETE OR TRUNCATE ON {} FOR EACH STATEMENT"
        else:
            refuse = f"BEGIN SELECT RAISE(ABORT, '{MESSAGE}'); END"
            removal = "DELETE ON {}"
        for table, condition in UPDATE_REFUSED_WHEN.items():
            cursor.execute(
                f"CREATE TRIGGER {table}_no_update BEFORE UPDATE ON {table} "
                f"FOR EACH ROW WHEN ({condition}) {refuse}"
            )
            cursor.execute(
                f"CREATE TRIGGER {table}_no_delete BEFORE {removal.format(table)} {refuse}"
            )


def remove(connection: BaseDatabaseWrapper) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("DROP FUNCTION audit_refuse() CASCADE")
        else:
            for table in UPDATE_REFUSED_WHEN:
                cursor.execute(f"DROP TRIGGER {table}_no_update")
                cursor.execute(f"DROP TRIGGER {table}_no_delete")


class Migration(migrations.Migration):
    dependencies = [("audit", "0001_initial")]

    operations = [
        migrations.RunPython(
            lambda apps, editor: install(editor.connection),
            lambda apps, editor: remove(editor.connection),
        ),
    ]
