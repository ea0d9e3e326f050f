"""Appends to chains, and erases what they say without breaking them."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple, Self

from django.db import transaction
from django.utils import timezone

from audit.evidence.hashing import (
    ERASURE,
    PARTIAL_ERASURE,
    commit_to,
    hash_event,
    timestamp,
)
from audit.models import Chain, Companion, Event
from audit.payloads import prepare, serialize
from travelagent import row_writes
from travelagent.accounts.models import User

_ADVANCING = (
    "length",
    "head",
    "is_sealed",
    "traveler_id",
    "traveler_name",
    "state",
    "references",
    "erased_at",
)
_last_chain: ContextVar[Chain | None] = ContextVar("last_chain", default=None)
"""As this thread left it, which is no more than a guess at how it stands."""


class _Entry(NamedTuple):
    event: Event
    """With no place in a chain yet."""
    payload: dict[str, Any]

    @classmethod
    def of(cls, kind: str, payload: dict[str, Any], actor: User | None) -> Self:
        payload = prepare({**payload, "actor": actor.pk} if actor else payload)
        content, salt = serialize(payload), secrets.token_hex(16)
        commitment = commit_to(content.encode(), salt=salt)
        event = Event(
            type=kind, at=timezone.now(), content=content, salt=salt, commitment=commitment
        )
        return cls(event, payload)


_batch: ContextVar[tuple[str, list[_Entry]] | None] = ContextVar("batch", default=None)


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
    if (waiting := _waiting_for(chain)) is None:
        _append_all(chain, [entry])
    else:
        waiting.append(entry)
    return entry.event


def has_recorded(chain: str, type: str, *, digest: str) -> bool:  # noqa: A002
    """Whether an event of this type, not erased, has this `digest` as its first field by name."""
    start = serialize({"digest": digest}).removesuffix("}")
    waiting = (entry.event for entry in _waiting_for(chain) or ())
    if any(event.type == type and event.content.startswith(start) for event in waiting):
        return True
    return Event.objects.filter(chain=chain, type=type, content__startswith=start).exists()


@contextmanager
def batch(chain: str) -> Iterator[None]:
    """Hold back this chain's events, and append them together if the block succeeds."""
    token = _batch.set((chain, []))
    try:
        yield
        _append_waiting(chain)
    finally:
        _batch.reset(token)


@transaction.atomic
def erase(chain: str, *, reason: str, actor: User | None = None) -> int:
    """Delete a chain's payloads and salts, and return how many there were.

    The reason is kept, so it must not name the person.
    """
    _append_waiting(chain)
    row = Chain.objects.locked().filter(name=chain).first()
    if row is None or not row.events.exclude(content="").exclude(type=ERASURE).exists():
        return 0
    count = row.events.exclude(content="").update(content="", salt="")
    row.companions.all().delete()
    summary = f"The contents of every earlier event were erased: {reason}"
    payload = {"summary": summary, "reason": reason, "count": count, "state": row.state or None}
    _append(row, [_Entry.of(ERASURE, payload, actor)])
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
    _append_waiting(chain)
    row = Chain.objects.locked().filter(name=chain).first()
    if row is None:
        return 0
    erased: list[int] = []
    remains: list[dict[str, Any]] = []
    for event in row.events.exclude(content="").exclude(type=ERASURE):
        payload = event.payload or {}
        # An earlier partial erasure may need erasing too. This one then takes over its events.
        is_earlier = event.type == PARTIAL_ERASURE
        own = [{"event": event.seq, "type": event.type, "payload": payload}]
        before: list[dict[str, Any]] = payload["remains"] if is_earlier else own
        after = [copy | {"payload": rewrite(copy["type"], copy["payload"])} for copy in before]
        if after != before:
            erased += [event.seq, *(payload["events"] if is_earlier else ())]
            remains += after
    if not erased:
        return 0
    count = row.events.filter(seq__in=erased).exclude(content="").update(content="", salt="")
    erased.sort()
    summary = f"The contents of events {', '.join(map(str, erased))} were erased: {reason}"
    payload = {"summary": summary, "reason": reason, "events": erased, "remains": remains}
    _append(row, [_Entry.of(PARTIAL_ERASURE, payload, actor)])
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


def _waiting_for(chain: str) -> list[_Entry] | None:
    name, entries = _batch.get() or (None, None)
    return entries if name == chain else None


def _append_waiting(chain: str) -> None:
    if waiting := _waiting_for(chain):
        _append_all(chain, waiting)
        waiting.clear()


def _append_all(name: str, entries: list[_Entry]) -> None:
    """Save reading the chain, unless another writer or a rollback has moved its head."""
    guess = _last_chain.get()
    if guess is None or guess.name != name or not _append(guess, entries, head=guess.head):
        _append(_lock(name), entries)
    for event, payload in entries:
        if event.type == "party.named":
            _index_companions(name, payload.get("travelers", [])[1:])


def _append(chain: Chain, entries: list[_Entry], **expected: str) -> bool:
    """False if the chain's row is not as `expected`. The update takes the same lock as a read."""
    for event, payload in entries:
        event.chain, event.seq = chain, chain.length + 1
        event.hash = hash_event(
            chain=chain.name,
            seq=event.seq,
            type=event.type,
            at=timestamp(event.at),
            commitment=event.commitment,
            previous=chain.head,
        )
        chain.advance(event, payload)
    advanced = {name: getattr(chain, name) for name in _ADVANCING}
    events = [entry.event for entry in entries]
    if not row_writes.update_and_insert(chain, advanced, events, **expected):
        return False
    _last_chain.set(chain)
    return True
