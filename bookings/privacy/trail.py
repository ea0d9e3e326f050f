"""The audit chain of privacy requests. It knows people by id alone, so it is never erased."""

from django.db import transaction

from audit.log import record
from travelagent.accounts.models import User

PRIVACY_CHAIN = "privacy"


@transaction.atomic
def log(event: str, summary: str, *, person_id: int, actor: User | None) -> None:
    payload = {"summary": f"Person {person_id}: {summary}", "person": person_id}
    record(PRIVACY_CHAIN, event, payload, actor=actor)
