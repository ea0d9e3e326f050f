"""Nothing is booked without a published version, where everything used to be allowed.

A deployment that is in use and has none gets a version with no rules, so it works as it did.
"""

import secrets
from typing import Any

from django.conf import settings
from django.db import migrations
from django.utils import timezone

from audit.evidence.hashing import canonical, commit_to, hash_event, timestamp

NOTE = "Published by the upgrade. It has no rules, so every offer is allowed, as before."
NO_RULES = {
    "version": 1,
    "rules": [],
    "fare_families": [],
    "approvals": {
        "deadline_hours": 24,
        "reminder_hours": 8,
        "silence": "escalate",
        "fallback_approver": None,
    },
    "rate_max_age_days": 31,
    "rates": [],
}


def publish_no_rules(apps: Any, editor: Any) -> None:
    versions = apps.get_model("policy", "Version").objects
    is_in_use = apps.get_model(settings.AUTH_USER_MODEL).objects.exists()
    if is_in_use and not versions.exists():
        versions.create(number=1, content=NO_RULES, note=NOTE)
        audit_publication(apps)


def audit_publication(apps: Any) -> None:
    """An export proves its policy version by this event."""
    chain, _ = apps.get_model("audit", "Chain").objects.get_or_create(name="policy")
    content = canonical({**NO_RULES, "note": NOTE, "restores": None})
    now, salt = timezone.now(), secrets.token_hex(16)
    event = {
        "seq": chain.length + 1,
        "type": "policy.published",
        "commitment": commit_to(content, salt=salt),
    }
    head = hash_event(chain=chain.name, at=timestamp(now), previous=chain.head, **event)
    chain.events.create(at=now, hash=head, content=content.decode(), salt=salt, **event)
    chain.length, chain.head, chain.is_sealed = event["seq"], head, False
    chain.save()


class Migration(migrations.Migration):
    dependencies = [("policy", "0002_immutable_versions"), ("audit", "0002_append_only")]

    operations = [migrations.RunPython(publish_no_rules, migrations.RunPython.noop)]
