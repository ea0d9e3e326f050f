"""Evidence for one chain, or for the bookings of a date range. Every download is recorded."""

import json
import uuid
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import cached_property
from importlib.metadata import version

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from audit.adoption import current_signer
from audit.evidence.hashing import GENESIS, hash_export, hash_parts, timestamp
from audit.evidence.report import Json, derive_report
from audit.evidence.schema import FORMAT, POLICY_CHAIN, SCHEMA_VERSION
from audit.log import record
from audit.models import EXPORTS_CHAIN, Chain, Checkpoint, Event, Seal
from audit.sealing import publish_after_commit, seal_chains, seal_grown_chains
from travelagent.accounts.models import User
from travelagent.supplier_modes import books_nothing_real

MAX_BOOKINGS_PER_RANGE = 100_000
BOOKINGS_PER_READ = 25

PURPOSE = (
    "Books business travel within a company's written policy. Rules and people decide; a language "
    "model, if one is configured, only reads requests and words some replies. It is not meant for "
    "evaluating employees."
)
RISK = (
    "Travel booking is not a high-risk use under Annex I or III of Regulation (EU) 2024/1689. This "
    "file is evidence in the product's own schema, not a certificate of compliance."
)


class RangeError(ValueError):
    """These dates cannot be exported. The message says why."""


@dataclass(frozen=True)
class Trail:
    """A chain as the database has it, in the export's form."""

    name: str
    head: Json
    events: list[Json]
    seals: list[Json]

    @property
    def is_sealed(self) -> bool:
        ends = [items[-1]["seq"] if items else 0 for items in (self.events, self.seals)]
        return ends == [self.head["seq"]] * 2


def export_chain(chain: str, *, by: User) -> Json:
    """Raises Chain.DoesNotExist for an unknown name, and AuditKeyError if it cannot be signed."""
    exporter = _Exporter(by)
    with transaction.atomic():
        lock_for_reading(chain)
        exporter.record({"summary": f"Downloaded the evidence for {chain}.", "chain": chain})
        seal_chains([chain, EXPORTS_CHAIN, POLICY_CHAIN])
        as_of = Checkpoint.objects.latest("number")
        [trail] = read_trails([chain])
        return exporter.export(trail, as_of=as_of)


def export_range(first_day: date, last_day: date, *, by: User) -> Iterator[bytes]:
    """The bookings opened on these days, as JSON Lines.

    The download is recorded at once, before the first line is read.
    """
    names = _bookings_opened(first_day, last_day)
    extent = {
        "first_day": first_day.isoformat(),
        "last_day": last_day.isoformat(),
        "time_zone": timezone.get_current_timezone_name(),
        "count": len(names),
    }
    exporter = _Exporter(by)
    with transaction.atomic():
        summary = f"Downloaded the bookings opened from {first_day} to {last_day}: {len(names)}."
        exporter.record({"summary": summary, **extent})
        seal_chains([EXPORTS_CHAIN, POLICY_CHAIN])
    seal_grown_chains()
    publish_after_commit()
    as_of = Checkpoint.objects.latest("number")
    return (
        _line(exporter.export(trail, as_of=as_of, part_of={**extent, "position": position}))
        for position, trail in enumerate(_sealed_trails(names), start=1)
    )


def lock_for_reading(chain: str) -> None:
    """Locks a chain, and the exports chain that records its reader, in the order of names."""
    rows = Chain.objects.filter(name__in=[chain, EXPORTS_CHAIN]).order_by("name").locked()
    if chain not in [row.name for row in rows]:
        raise Chain.DoesNotExist(f"Nothing is recorded under {chain}.")


def read_trails(names: Sequence[str]) -> list[Trail]:
    """Reads chains. Unless it is locked, a chain's head, events and seals may not match."""
    chains = Chain.objects.in_bulk(names)
    events, seals = defaultdict[str, list[Json]](list), defaultdict[str, list[Json]](list)
    for event in Event.objects.filter(chain__in=names):
        earlier = events[event.chain_id]
        earlier.append(event.as_json(previous=earlier[-1]["hash"] if earlier else GENESIS))
    for seal in Seal.objects.filter(chain__in=names).select_related("checkpoint"):
        seals[seal.chain_id].append(seal.as_json())
    return [
        Trail(
            name, {"seq": chains[name].length, "hash": chains[name].head}, events[name], seals[name]
        )
        for name in names
    ]


def _bookings_opened(first_day: date, last_day: date) -> list[str]:
    if last_day < first_day:
        raise RangeError("The last day is before the first.")
    zone = timezone.get_current_timezone()
    # Stay a day inside the range of `date`, so that no time zone causes an overflow.
    start = datetime.combine(max(first_day, date(1, 1, 2)), time.min, zone)
    end = datetime.combine(min(last_day, date(9999, 12, 30)), time.max, zone)
    chains = Chain.objects.bookings().filter(opened_at__range=(start, end))
    ordered = chains.order_by("opened_at", "name").values_list("name", flat=True)
    names = list(ordered[: MAX_BOOKINGS_PER_RANGE + 1])
    if not names:
        raise RangeError("No booking was opened on those days.")
    if len(names) > MAX_BOOKINGS_PER_RANGE:
        raise RangeError(f"One file holds {MAX_BOOKINGS_PER_RANGE:,} bookings. Choose fewer days.")
    return names


def _sealed_trails(names: list[str]) -> Iterator[Trail]:
    for start in range(0, len(names), BOOKINGS_PER_READ):
        for trail in read_trails(names[start : start + BOOKINGS_PER_READ]):
            yield trail if trail.is_sealed else _seal_and_read(trail.name)


@transaction.atomic
def _seal_and_read(name: str) -> Trail:
    """Seals and reads a booking that gained events after its date range was sealed."""
    Chain.objects.locked().get(name=name)
    seal_chains([name, POLICY_CHAIN])
    return read_trails([name])[0]


def _line(export: Json) -> bytes:
    return json.dumps(export, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


class _Exporter:
    """Builds and signs the exports of one download."""

    def __init__(self, by: User) -> None:
        self._by = by
        self._signer = current_signer()
        self._download = {"id": str(uuid.uuid4()), "at": timestamp(timezone.now()), "by": by.pk}
        self._policies: dict[int | str, Json | None] = {}

    def record(self, payload: Json) -> None:
        payload = {**payload, "id": self._download["id"]}
        record(EXPORTS_CHAIN, "export.downloaded", payload, actor=self._by)

    def export(self, trail: Trail, *, as_of: Checkpoint, part_of: Json | None = None) -> Json:
        report = derive_report(trail.events)
        export = {
            "format": FORMAT,
            "schema_version": SCHEMA_VERSION,
            "export": {**self._download, "range": part_of},
            "system": self._system,
            "chain": trail.name,
            "head": trail.head,
            "report": report,
            "events": trail.events,
            "seals": trail.seals,
            "policies": [
                found for number in report["policy_versions"] if (found := self._policy(number))
            ],
            "as_of": as_of.as_json(),
        }
        key, parts = self._signer.key, hash_parts(export)
        value = self._signer.sign(hash_export(parts, key=key))
        return {**export, "signature": {"key": key, "parts": parts, "value": value}}

    @cached_property
    def _system(self) -> Json:
        return {
            "name": "travelagent",
            "version": version("travelagent"),
            "provider": settings.AI_PROVIDER,
            "deployer": settings.AI_DEPLOYER,
            "purpose": PURPOSE,
            "risk": RISK,
            "simulated": books_nothing_real(),
        }

    def _policy(self, number: int | str) -> Json | None:
        if number not in self._policies:
            self._policies[number] = _prove_policy(number)
        return self._policies[number]


def _prove_policy(number: int | str) -> Json | None:
    events = Event.objects.filter(chain=POLICY_CHAIN)
    # Contents are canonical JSON, so a text search finds the candidates to parse.
    candidates = events.filter(
        type="policy.published", content__contains=f'"version":{json.dumps(number)}'
    )
    for event in candidates:
        if (event.payload or {}).get("version") == number:
            break
    else:
        return None
    seal = Seal.objects.filter(chain=POLICY_CHAIN, seq__gte=event.seq).first()
    if seal is None:
        return None
    previous = events.filter(seq=event.seq - 1).values_list("hash", flat=True).first()
    links = [event.as_json(previous=previous or GENESIS)]
    for later in events.filter(seq__gt=event.seq, seq__lte=seal.seq):
        header = later.as_json(previous=links[-1]["hash"])
        del header["payload"], header["salt"]
        links.append(header)
    return {"event": links[0], "following": links[1:], "seal": seal.as_json()}
