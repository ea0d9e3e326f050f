"""Appends to chains, and erases what they say without breaking them."""

import secrets
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, NamedTuple, Self

from django.db import transaction
from django.utils import timezone

from audit.evidence.hashing import (
    ERASURE,
    PARTIAL_ERASURE,
    canonical,
    commit_to,
    hash_event,
    timestamp,
)
from audit.models import Chain, Companion, Event
from audit.payloads import prepare
from travelagent.accounts.models import User

_ADVANCING = ("length", "head", "is_sealed", "traveler_id", "traveler_name", "state", "references")
_last_chain: ContextVar[Chain | None] = ContextVar("last_chain", default=None)
"""As this thread left it, which is no more than a guess at how it stands."""


class _Entry(NamedTuple):
    kind: str
    payload: dict[str, Any]
    content: bytes

    @classmethod
    def of(cls, kind: str, payload: dict[str, Any], actor: User | None) -> Self:
        payload = prepare({**payload, "actor": actor.pk} if actor else payload)
        return cls(kind, payload, canonical(payload))


def record(chain: str, type: str, payload: dict[str, Any], *, actor: User | None = None) -> Event:  # noqa: A002
    """Append an event, which commits or rolls back with the change that it describes.

    The chain stays locked until the caller's transaction ends.
    """
    if not transaction.get_connection().in_atomic_block:
        raise transaction.TransactionManagementError(
            f"Record {type} inside the transaction that makes the change."
        )
    if type in (ERASURE, PARTIAL_ERASURE):
        raise ValueError(f"Only erase() and erase_in_part() record {type}.")
    entry = _Entry.of(type, payload, actor)
    event = _append_unread(chain, entry) or _append(_lock(chain), entry)
    if type == "party.named":
        _index_companions(chain, payload.get("travelers", [])[1:])
    return event


@transaction.atomic
def erase(chain: str, *, reason: str, actor: User | None = None) -> int:
    """Delete a chain's payloads and salts, and return how many there were.

    The reason is kept, so it must not name the person.
    """
    row = Chain.objects.locked().filter(name=chain).first()
    if row is None or not row.events.exclude(content="").exclude(type=ERASURE).exists():
        return 0
    count = row.events.exclude(content="").update(content="", salt="")
    row.companions.all().delete()
    summary = f"The contents of every earlier event were erased: {reason}"
    payload = {"summary": summary, "reason": reason, "count": count, "state": row.state or None}
    _append(row, _Entry.of(ERASURE, payload, actor))
    return count


@transaction.atomic
def erase_in_part(
    chain: str,
    rewrite: Callable[[str, dict[str, Any]], dict[str, Any]],
    *,
    reason: str,
    actor: User | None = None,
) -> int:
    """Erase the events whose payload `rewrite(type, payload)` changes, and return how many.

    The rewritten payloads are kept in the event that records this, so that the rest of what they
    said is not lost to the chain's own traveler.
    """
    row = Chain.objects.locked().filter(name=chain).first()
    if row is None:
        return 0
    erased: list[int] = []
    remains: list[dict[str, Any]] = []
    for event in row.events.exclude(content="").exclude(type=ERASURE):
        payload = event.payload or {}
        # An earlier partial erasure may have to go too. This one then answers for its events.
        is_earlier = event.type == PARTIAL_ERASURE
        own = [{"event": event.seq, "type": event.type, "payload": payload}]
        before: list[dict[str, Any]] = payload["remains"] if is_earlier else own
        after = [each | {"payload": rewrite(each["type"], each["payload"])} for each in before]
        if after != before:
            erased += [event.seq, *(payload["events"] if is_earlier else ())]
            remains += after
    if not erased:
        return 0
    count = row.events.filter(seq__in=erased).exclude(content="").update(content="", salt="")
    erased.sort()
    summary = f"The contents of events {', '.join(map(str, erased))} were erased: {reason}"
    payload = {"summary": summary, "reason": reason, "events": erased, "remains": remains}
    _append(row, _Entry.of(PARTIAL_ERASURE, payload, actor))
    return count


def _index_companions(chain: str, ids: list[int]) -> None:
    Companion.objects.filter(chain=chain).delete()
    people = User.objects.in_bulk(ids)
    Companion.objects.bulk_create(
        Companion(chain_id=chain, person_id=pk, name=str(people[pk])) for pk in ids if pk in people
    )


def _lock(name: str) -> Chain:
    try:
        return Chain.objects.locked().get(name=name)
    except Chain.DoesNotExist:
        # Two first appends may race. The loser's insert waits for the winner, then does nothing.
        Chain.objects.bulk_create([Chain(name=name)], ignore_conflicts=True)
        return Chain.objects.locked().get(name=name)


def _append(chain: Chain, entry: _Entry) -> Event:
    event = _link(chain, entry)
    event.save(force_insert=True)
    chain.save(force_update=True)
    _last_chain.set(chain)
    return event


def _append_unread(name: str, entry: _Entry) -> Event | None:
    """Save reading the chain, unless another writer or a rollback has moved its head.

    The head is a digest of all that went before, and the update takes the same lock as a read.
    """
    chain = _last_chain.get()
    if chain is None or chain.name != name:
        return None
    unmoved = Chain.objects.filter(name=name, head=chain.head)
    event = _link(chain, entry)
    if not unmoved.update(**{field: getattr(chain, field) for field in _ADVANCING}):
        return None
    event.save(force_insert=True)
    return event


def _link(chain: Chain, entry: _Entry) -> Event:
    """Make the chain's next event, and advance the chain. Neither is saved."""
    event = Event(
        chain=chain,
        seq=chain.length + 1,
        type=entry.kind,
        at=timezone.now(),
        content=entry.content.decode(),
        salt=secrets.token_hex(16),
    )
    event.commitment = commit_to(entry.content, salt=event.salt)
    event.hash = hash_event(
        chain=chain.name,
        seq=event.seq,
        type=event.type,
        at=timestamp(event.at),
        commitment=event.commitment,
        previous=chain.head,
    )
    chain.advance(event, entry.payload)
    return event
