"""Marks the unsent e-mails that announce a Case, so that no Case is opened about them."""

import re
from typing import Any

from django.db import migrations


def link(apps: Any, schema_editor: Any) -> None:
    cases = apps.get_model("bookings", "Case").objects
    notices = apps.get_model("bookings", "Notice").objects
    for notice in notices.filter(sent_at=None, subject__startswith="Case "):
        number = re.match(r"Case ([0-9]+): ", notice.subject)
        if number and cases.filter(pk=number[1], booking=notice.booking_id).exists():
            notices.filter(pk=notice.pk).update(about_case=number[1])


class Migration(migrations.Migration):
    dependencies = [("bookings", "0003_unsent_notices")]

    operations = [migrations.RunPython(link, migrations.RunPython.noop)]
