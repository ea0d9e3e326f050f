"""Fills a database with years of a company's bookings, fast, for measuring pages against.

    with open_world(compact=True) as world:
        samples = record_samples(world)
    fill(samples, 10_000)
    fill(samples, 100_000)  # adds the 90,000 before those

A dozen trips are really booked in the sandbox and then rolled back. Their rows are copied in bulk,
with other people, ids and dates. The company books `per_day` trips a day, so a larger total is a
longer history. Copies have no audit chain, e-mails or suppliers' payloads, no supplier knows of
them, and none is due for a day. Import this after `django.setup()`.
"""

import json
import random
import re
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cache
from typing import Any

from django.apps import apps
from django.contrib.auth.hashers import make_password
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.utils import timezone

from bookings.core.states import State
from bookings.models import Approval, Booking, Case, ModelCall, Notice, Option, Reservation, Search
from bookings.models.fields import ValueField
from bookings.reporting import facts
from bookings.services import desk
from tests.world import NEEDS_APPROVAL, Trip, World
from travelagent.accounts.models import TravelerGroup, User

Table = type[models.Model]

GROUPS = ("Sales", "Engineering", "Consulting", "Operations", "Finance", "Executives")
TEAM_SIZE = 12
BATCH = 2000
OWN_COPIES = 3
"""Of each sample, for the sample company's own people. Only these still wait for someone."""


def _one_part(world: World, request: str) -> Trip:
    return world.ask(request).choose().confirm()


def _awaiting_approval(world: World) -> Trip:
    trip = world.ask(NEEDS_APPROVAL)
    dear = trip.option("flight", policy="needs_approval")
    return trip.select(dear, reason="A board meeting.").confirm()


def _with_the_desk(world: World) -> Trip:
    trip = world.ask().choose(prepaid=True)
    world.arm("hotel.book", "refuse")
    world.arm("flight.cancel", "refuse")
    return trip.confirm()


def _rolled_back(world: World) -> Trip:
    trip = _with_the_desk(world)
    desk.act(Case.objects.get().pk, desk.Action.RETRY, by=world.people["travel_manager"])
    world.run()
    return trip


def _changed(world: World) -> Trip:
    return world.book(room=None).quote_change("flight", return_date="2027-02-13").confirm()


STORIES: dict[str, tuple[int, Callable[[World], Trip]]] = {
    "awaiting approval": (0, _awaiting_approval),
    "with the desk": (0, _with_the_desk),
    "plain": (32, lambda world: world.book()),
    "dear fare": (10, lambda world: world.book("penalty", "prepaid")),
    "party": (7, lambda world: world.book(role="arranger", travelers=("traveler", "colleague"))),
    "approved": (9, lambda world: _awaiting_approval(world).decide("approve")),
    "hotel only": (9, lambda world: _one_part(world, "Hotel in Denver, 19 to 21 January")),
    "one way": (7, lambda world: _one_part(world, "One-way flight from ORD to BOS on 26 January")),
    "changed": (6, _changed),
    "cancelled": (5, lambda world: world.book("unvoidable", None).cancel()),
    "rolled back": (3, _rolled_back),
    "left at the options": (12, lambda world: world.ask()),
}
"""Each with how many of a hundred bookings go that way."""


@dataclass(frozen=True)
class Sample:
    weight: int
    state: str
    made_at: datetime
    last_day: date | None
    """Of its flights and rooms."""
    people: dict[int, str]
    """The role of each of the sample company's people, by id."""
    rows: dict[Table, list[dict[str, Any]]]

    @property
    def waits(self) -> bool:
        return self.state in (State.AWAITING_APPROVAL, State.INCOMPLETE)


def record_samples(world: World, stories: Iterable[str] = STORIES) -> list[Sample]:
    """It leaves nothing behind, and needs a database with no bookings."""
    if Booking.objects.exists():
        raise ValueError("Record the samples before there are any bookings.")
    samples, people = [], {person.pk: role for role, person in world.people.items()}
    for weight, story in (STORIES[name] for name in stories):
        with world.rewinding():
            trip = story(world)
            facts.refresh_stale()
            booking = trip.row
            days = [
                reservation.offer.last_day
                for reservation in booking.all_reservations()
                if reservation.offer
            ]
            choosing = bool(booking.shown_options())
            rows = {table: list(_read(table, choosing)) for table in _tables()}
        last_day = max(days, default=None)
        samples.append(Sample(weight, booking.state, booking.created_at, last_day, people, rows))
    return samples


@cache
def _tables() -> list[Table]:
    """The booking's, and every one that leads to it."""
    tables = [Booking]
    candidates = list(apps.get_app_config("bookings").get_models(include_auto_created=True))
    for table in tables:
        tables += [
            candidate
            for candidate in candidates
            if candidate not in (*tables, Notice)
            and any(column.related_model is table for column in candidate._meta.concrete_fields)
        ]
    return tables


def _read(table: Table, choosing: bool) -> Iterator[dict[str, Any]]:
    """Without the bulk that no page reads once a choice has been made."""
    if table is Option and not choosing:
        return
    for row in table._base_manager.order_by("pk").values():
        if table is Search:
            row |= {"shared": False, "offers": ()}
        for column in table._meta.concrete_fields:
            if isinstance(column, ValueField) and (text := column.get_prep_value(row[column.name])):
                bare = json.loads(text, object_hook=_without_payload)
                row[column.name] = json.dumps(bare, separators=(",", ":"))
        yield row


def _without_payload(value: dict[str, Any]) -> dict[str, Any]:
    if "operation" in value:
        return value | {"offer": None}
    return value | {"payload": {}} if "payload" in value else value


@dataclass
class Copy:
    """What sets one copy of a sample apart."""

    chance: random.Random
    now: datetime
    days: timedelta
    moment: timedelta
    """Those days, less the part of an hour that keeps one day's bookings in order."""
    people: dict[int, int]
    offsets: dict[Table, int]
    uuids: dict[uuid.UUID, uuid.UUID] = field(default_factory=dict)

    def key(self, table: Table, old: Any) -> Any:
        if table is User:
            return self.people[old]
        if not isinstance(old, uuid.UUID):
            return old + self.offsets[table]
        if old not in self.uuids:
            self.uuids[old] = uuid.UUID(int=self.chance.getrandbits(128), version=4)
        return self.uuids[old].hex


Maker = Callable[[Copy], Any]

_IDS_IN_JSON = {
    "traveler": User,
    "search": Search,
    "reservation": Reservation,
    "replaces": Reservation,
}
_LISTS_OF_IDS = {"approval_for": User, "cleared": User, "keeps": Reservation, "parts": Reservation}
_VARIES = re.compile(
    rf'([0-9a-f]{{8}}(?:-[0-9a-f]{{4}}){{3}}-[0-9a-f]{{12}}|(?<=")\d{{4}}-\d\d-\d\d(?=["T])'
    rf'|"(?:{"|".join(_IDS_IN_JSON)})":\d+)'
)


def _maker(sample: Sample, column: models.Field, value: Any) -> Maker | None:
    """How a copy's value is made, or None if it is the sample's."""
    if column.model is Booking and column.name == "next_run_at":
        return lambda copy: _instant(copy.now + timedelta(1)) if _is_watched(sample, copy) else None
    if value is None:
        return None
    if column.is_relation or column.primary_key or isinstance(value, uuid.UUID):
        table = column.related_model or column.model
        return lambda copy: copy.key(table, value)
    if column.model is Approval and column.name == "decided_at":
        return lambda copy: _instant(min(value + copy.moment + _wait(copy), copy.now))
    if isinstance(value, datetime):
        return lambda copy: _instant(value + copy.moment)
    if isinstance(value, date):
        return lambda copy: str(value + copy.days)
    if column.unique:
        return lambda copy: copy.chance.randbytes(32).hex()
    if value and isinstance(value, list) and (listed := _LISTS_OF_IDS.get(column.name)):
        return lambda copy: json.dumps([copy.key(listed, item) for item in value])
    return _text_maker(value) if isinstance(value, str) else None


def _text_maker(text: str) -> Maker | None:
    first, *rest = _VARIES.split(text)
    words = {word: _word_maker(word) for word in rest[::2]}
    pieces = list(zip(rest[::2], rest[1::2], strict=True))

    def make(copy: Copy) -> str:
        new = {old: maker(copy) for old, maker in words.items()}
        return first + "".join([new[word] + after for word, after in pieces])

    return make if words else None


def _word_maker(word: str) -> Maker:
    if word.startswith('"'):
        name, number = word.split(":")
        return lambda copy: f"{name}:{copy.key(_IDS_IN_JSON[name[1:-1]], int(number))}"
    if len(word) == len("2027-02-09"):
        day = date.fromisoformat(word)
        return lambda copy: str(day + copy.days)
    old = uuid.UUID(word)
    return lambda copy: str(copy.uuids.get(old, old))


def _is_watched(sample: Sample, copy: Copy) -> bool:
    ahead = sample.last_day is not None and sample.last_day + copy.days >= copy.now.date()
    return sample.waits or (sample.state == State.CONFIRMED and ahead)


def _wait(copy: Copy) -> timedelta:
    return timedelta(hours=min(copy.chance.lognormvariate(0.7, 1.4), 70))


def _instant(moment: datetime) -> Any:
    return connection.ops.adapt_datetimefield_value(moment)


class Mould:
    """A sample, with all that is the same in every copy worked out once."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.spans = {
            table: range(rows[0]["id"], rows[-1]["id"] + 1)
            for table, rows in sample.rows.items()
            if rows and isinstance(table._meta.pk, models.AutoField)
        }
        self.rows = [
            (table, *self._prepare(table, row))
            for table, rows in sample.rows.items()
            for row in rows
        ]

    def _prepare(self, table: Table, row: dict[str, Any]) -> tuple[list[Any], dict[int, Maker]]:
        fixed, makers = [], {}
        for position, column in enumerate(table._meta.concrete_fields):
            value = row[column.attname]
            is_text = isinstance(column, ValueField)
            fixed.append(value if is_text else column.get_db_prep_save(value, connection))
            if maker := _maker(self.sample, column, value):
                makers[position] = maker
        return fixed, makers

    def cast(self, copy: Copy, into: dict[Table, list[list[Any]]]) -> None:
        for table, fixed, makers in self.rows:
            row = fixed.copy()
            for position, make in makers.items():
                row[position] = make(copy)
            into[table].append(row)


def fill(samples: Sequence[Sample], total: int, *, per_day: int = 25, people: int = 1000) -> None:
    """Add older bookings until there are `total`. The same arguments give the same company.

    The newest are the samples in turn, and belong to the sample company's own people.
    """
    moulds, now = [Mould(sample) for sample in samples], timezone.now()
    weights = [sample.weight for sample in samples]
    staff = _hire(people, samples[0].people)
    next_ids = {
        table: (table._base_manager.aggregate(last=models.Max("pk"))["last"] or 0) + 1
        for table in _tables()
        if isinstance(table._meta.pk, models.AutoField)
    }
    for start in range(Booking.objects.count(), total, BATCH):
        rows: dict[Table, list[list[Any]]] = defaultdict(list)
        calls = []
        for number in range(start, min(start + BATCH, total)):
            chance, is_own = random.Random(number), number < OWN_COPIES * len(moulds)
            mould = moulds[number % len(moulds)] if is_own else chance.choices(moulds, weights)[0]
            day = timezone.localdate(now) - timedelta(1 + number // per_day)
            days = day - timezone.localdate(mould.sample.made_at)
            moment = days - timedelta(hours=number % per_day / per_day)
            who = _cast(mould.sample.people, None if is_own else chance.sample(staff, 3))
            offsets = {table: next_ids[table] - span.start for table, span in mould.spans.items()}
            mould.cast(Copy(chance, now, days, moment, who, offsets), rows)
            for table, span in mould.spans.items():
                next_ids[table] += len(span)
            read, written = chance.randint(700, 1400), chance.randint(40, 160)
            calls.append(ModelCall(day=day, input_tokens=read, output_tokens=written))
        with transaction.atomic():
            for table, batch in rows.items():
                _insert(table, batch)
            ModelCall.objects.bulk_create(calls)
    with connection.cursor() as cursor:
        for statement in (*connection.ops.sequence_reset_sql(no_style(), _tables()), "ANALYZE"):
            cursor.execute(statement)


def _hire(count: int, sample_company: dict[int, str]) -> list[tuple[int, int]]:
    """Each traveler's id with their manager's. One in ten is in two groups, and one in none."""
    hired = User.objects.filter(email__endswith="@population.example").order_by("pk")
    if not hired.exists():
        model = User.objects.filter(pk__in=sample_company).values(*User.TICKET_FIELDS[2:])[0]
        details = {**model, "home_airport": "ORD", "password": make_password(None)}
        people = User.objects.bulk_create(
            User(
                email=f"traveler-{number}@population.example",
                first_name="Traveler",
                last_name=f"{number:04}",
                **details,
            )
            for number in range(count)
        )
        for first in range(0, count, TEAM_SIZE):
            team = [person.pk for person in people[first + 1 : first + TEAM_SIZE]]
            User.objects.filter(pk__in=team).update(manager=people[first])
        groups = [TravelerGroup.objects.get_or_create(name=group)[0] for group in GROUPS]
        chance, membership = random.Random(0), User.traveler_groups.through
        membership.objects.bulk_create(
            membership(user=person, travelergroup=group)
            for person in people
            for group in set(
                chance.choices(groups, range(len(groups), 0, -1), k=chance.choice([0, 2, *[1] * 8]))
            )
        )
    return list(hired.exclude(manager=None).values_list("pk", "manager"))


def _cast(roles: dict[int, str], drawn: list[tuple[int, int]] | None) -> dict[int, int]:
    """Who plays each of the sample's people. The travel desk plays itself."""
    parts = {}
    if drawn:
        (traveler, manager), (colleague, _), (arranger, _) = drawn
        parts = {"traveler": traveler, "approver": manager}
        parts |= {"colleague": colleague, "arranger": arranger}
    return {person: parts.get(role, person) for person, role in roles.items()}


def _insert(table: Table, rows: list[list[Any]]) -> None:
    quote = connection.ops.quote_name
    columns = [quote(stored.column) for stored in table._meta.concrete_fields]
    target = f"{quote(table._meta.db_table)} ({', '.join(columns)})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as stream:
                for row in rows:
                    stream.write_row(row)
        else:
            marks = ", ".join(["%s"] * len(columns))
            cursor.executemany(f"INSERT INTO {target} VALUES ({marks})", rows)
