"""Everything that the database holds, read without the help of any model."""

import html
import re

from django.contrib.sessions.models import Session
from django.db import connection

from audit.evidence.verifier import verify
from audit.export import export_chain
from audit.models import Chain


def tables_holding(*texts):
    """Each text that is still somewhere, with the tables that have it."""
    tables = {"decoded sessions": str([session.get_decoded() for session in Session.objects.all()])}
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            tables[table] = " ".join(str(value) for row in cursor.fetchall() for value in row)
    plain = {table: _unescaped(content).casefold() for table, content in tables.items()}
    found = {text: {table for table in plain if text.casefold() in plain[table]} for text in texts}
    return {text: where for text, where in found.items() if where}


def verify_every_chain(world):
    for name in Chain.objects.values_list("name", flat=True):
        verify([export_chain(name, by=world.people["compliance"])])


def _unescaped(text):
    return html.unescape(re.sub(r"\\u([0-9a-f]{4})", lambda found: chr(int(found[1], 16)), text))
