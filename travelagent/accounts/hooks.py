"""Signals through which accounts reach the packages above them, which they cannot import."""

from collections.abc import Collection
from typing import Any, NamedTuple

from django.dispatch import Signal

from travelagent.accounts.models import User

PEOPLE_CHAIN = "people"
"""It knows people by id alone, so it never has to be erased."""

audit_event = Signal()
mail_requested = Signal()
invitations_withdrawn = Signal()
people_deactivated = Signal()
list_undelivered_invitations = Signal()
"""Receivers return the addresses of invitations that the mail server has not yet accepted."""
list_loose_ends = Signal()
"""Receivers return a list of `LooseEnd` for `people`."""


class LooseEnd(NamedTuple):
    """Something that a leaver leaves behind."""

    person: User
    text: str
    url: str = ""


def audit(event: str, summary: str, *, actor: User | None, **payload: Any) -> None:
    audit_event.send(User, event=event, payload={"summary": summary, **payload}, actor=actor)


def queue_mail(*, to: str, subject: str, body: str, link: str, link_label: str) -> None:
    mail = {"to": to, "subject": subject, "body": body, "link": link, "link_label": link_label}
    mail_requested.send(User, mail=mail)


def undelivered_invitations() -> list[str]:
    return _gather(list_undelivered_invitations)


def loose_ends(people: Collection[User]) -> list[LooseEnd]:
    return _gather(list_loose_ends, people=people)


def _gather(signal: Signal, **arguments: Any) -> list[Any]:
    answers: list[tuple[Any, Any]] = signal.send(User, **arguments)
    return [found for _receiver, answer in answers for found in answer]
