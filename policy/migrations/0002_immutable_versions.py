"""Triggers that refuse to change a published version.

SQLite drops a table's triggers when a migration rebuilds the table, so any later migration that
alters this one must install them again.
"""

from typing import Any

from django.db import migrations

MESSAGE = "A published policy version cannot be changed"
INSTALL = {
    "sqlite": [
        "CREATE TRIGGER policy_version_fixed BEFORE UPDATE ON policy_version "
        f"BEGIN SELECT RAISE(ABORT, '{MESSAGE}'); END"
    ],
    "postgresql": [
        "CREATE FUNCTION policy_refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
        f"RAISE EXCEPTION '{MESSAGE}' USING ERRCODE = 'integrity_constraint_violation'; END $$",
        "CREATE TRIGGER policy_version_fixed BEFORE UPDATE ON policy_version "
        "FOR EACH ROW EXECUTE FUNCTION policy_refuse()",
    ],
}
REMOVE = {
    "sqlite": ["DROP TRIGGER policy_version_fixed"],
    "postgresql": ["DROP FUNCTION policy_refuse() CASCADE"],
}


def run(statements: dict[str, list[str]], editor: Any) -> None:
    for statement in statements[editor.connection.vendor]:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("policy", "0001_initial")]

    operations = [
        migrations.RunPython(
            lambda apps, editor: run(INSTALL, editor), lambda apps, editor: run(REMOVE, editor)
        ),
    ]
