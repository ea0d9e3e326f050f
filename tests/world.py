"""The whole product against an in-process sandbox, on a clock that tests move."""

import json
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import lru_cache, partial
from unittest import mock

import time_machine
from django.core.cache import cache
from django.core.signals import setting_changed
from django.db import connection, transaction
from django.test import override_settings
from django.utils import timezone
from rest_framework.test import APIClient

from audit.models import Event
from bookings import worker
from bookings.core.states import State
from bookings.engine import sweeper
from bookings.messaging import delivery
from bookings.models import Booking
from bookings.models.fields import ValueField
from bookings.providers import gateway
from bookings.shopping import results
from tests import recordings
from travelagent.accounts.models import User
from travelagent.demo.company import load_sample_company
from travelagent.domain.money import Money
from travelagent.sandbox import LoopbackTransport, Sandbox

START = datetime(2027, 1, 12, 15, tzinfo=UTC)
"""A Tuesday morning in Chicago."""
RETURN_TRIP = "Chicago to San Francisco, 9 to 12 February, with a hotel"
FLIGHT_ONLY = "Flight from ORD to SFO, 9 to 12 February"
NEEDS_APPROVAL = "Flight from JFK to LHR, 9 to 12 February"

# An offer does not say whether it can be voided. In the compact inventory, the dearest cannot.
DEAR = Money.of(450, "USD")
FARES = {
    "voidable": lambda offer: offer.holdable and not offer.refundable and offer.price < DEAR,
    "unvoidable": lambda offer: offer.holdable and not offer.refundable and offer.price > DEAR,
    "instant": lambda offer: not offer.holdable and not offer.refundable,
    "held": lambda offer: offer.holdable and not offer.refundable and offer.price < DEAR,
    "queued": lambda offer: not offer.holdable and not offer.refundable and offer.price < DEAR,
    "refundable": lambda offer: offer.fully_refundable,
    "penalty": lambda offer: bool(offer.refund_penalty),
}


_parse_column = lru_cache(maxsize=2000)(ValueField.to_python)


def _read_column(field, text, *query):
    """Values are immutable, so the same text is parsed once. A plain dictionary is not shared."""
    value = _parse_column(field, text)
    return dict(value) if isinstance(value, dict) else value


@contextmanager
def open_world(
    *,
    compact=False,
    size="small",
    seed=0,
    start=START,
    wrap=lambda transport: transport,
    **settings,
):
    size = "compact" if compact else size
    sandbox = Sandbox(size=size, seed=seed)
    connect = partial(gateway.connect, transport=wrap(LoopbackTransport(sandbox)))
    answers = Answers()
    gateway.supplier.cache_clear()
    cache.clear()
    try:
        with (
            override_settings(**settings),
            time_machine.travel(start, tick=False) as clock,
            mock.patch.object(gateway, "connect", connect),
            mock.patch.object(worker.logger, "exception", wraps=worker.logger.exception) as raised,
            mock.patch.object(ValueField, "from_db_value", _read_column),
            connection.execute_wrapper(answers.forget_on_write),
        ):
            yield World(sandbox, clock, raised, answers, size)
    finally:
        gateway.supplier.cache_clear()


class Answers:
    """What the API last said of each trip, kept until a row, a setting or the time changes."""

    def __init__(self):
        self._bodies = {}
        setting_changed.connect(self.forget)  # Weakly, so it ends with this object.

    def keep(self, trip, body):
        # Outside a test's own transaction, another connection could write unseen.
        if connection.in_atomic_block:
            self._bodies[trip.id, trip.role, timezone.now()] = body

    def about(self, trip):
        body = self._bodies.get((trip.id, trip.role, timezone.now()))
        return body and json.loads(body)

    def forget(self, **signal):
        self._bodies.clear()

    def forget_on_write(self, execute, sql, *arguments):
        if not sql.startswith("SELECT"):
            self.forget()
        return execute(sql, *arguments)


class World:
    def __init__(self, sandbox, clock, raised, answers, size):
        self.sandbox, self.clock, self._raised, self.answers = sandbox, clock, raised, answers
        self.arm, self.size = sandbox.arm, size
        start = recordings.starting_point()
        if start and not User.objects.exists() and not Event.objects.exists():
            self.people = recordings.run_or_replay(start, load_sample_company)
            self._untouched = start, self._fingerprint()
        else:
            self.people, self._untouched = load_sample_company(), (None, None)

    def _fingerprint(self):
        """Differs after any write, fault, call to a supplier, change of setting or of the time."""
        writers = connection.connection, self.sandbox._store.db
        writes = [writer.total_changes for writer in writers]
        return recordings.starting_point(), writes, len(self.sandbox._faults.armed)

    def _begin_with(self, set_up, *key):
        """The trip that `set_up()` makes, replayed if nothing has happened in this world yet."""
        start, fingerprint = self._untouched
        if not start or fingerprint != self._fingerprint():
            return set_up()
        store = self.sandbox._store

        def run():
            trip = set_up()
            assert not self.worker_raised
            return trip.id, trip.role, store.db.serialize(), timezone.now()

        key = start, store.seed, self.size, repr(key)
        booking_id, role, suppliers, now = recordings.run_or_replay(key, run)
        store.db.deserialize(suppliers)
        self.clock.move_to(now)
        return Trip(self, booking_id, role)

    def offered(self, *request, **who):
        """As `ask`, for a test that starts there. Like the next two, it may miss a patch."""
        return self._begin_with(lambda: self.ask(*request, **who), "offered", request, who)

    def quoted(self, *request, prepaid=False, **who):
        """As `ask` and then `choose`, for a test that starts there."""
        return self._begin_with(
            lambda: self.offered(*request, **who).choose(prepaid=prepaid),
            *("quoted", request, prepaid, who),
        )

    def booked(self, *parts, **options):
        """As `book`, for a test that starts there."""
        return self._begin_with(lambda: self.book(*parts, **options), "booked", parts, options)

    def client(self, role="traveler"):
        client = APIClient()
        client.force_authenticate(self.people[role])
        return client

    def ask(self, text=RETURN_TRIP, *, role="traveler", travelers=(), wait=True):
        """Start a conversation through the API."""
        party = (
            {"travelers": [self.people[traveler].pk for traveler in travelers]} if travelers else {}
        )
        response = self.client(role).post("/api/v1/bookings/", {"message": text, **party})
        assert response.status_code == 201, response.data
        trip = Trip(self, response.data["id"], role)
        if wait:
            self.run()
        return trip

    def book(self, fare="voidable", room="refundable", *, month="February", **who):
        """A confirmed trip on one of `FARES`, with a refundable or a prepaid room, or none."""
        request = (RETURN_TRIP if room else FLIGHT_ONLY).replace("February", month)
        trip = self.ask(request, **who)
        picks = [trip.find("flight", FARES[fare])]
        picks += [trip.option("hotel", refundable=room == "refundable")] if room else []
        trip.select(*picks, reason="It fits the meeting.").confirm()
        if trip.row.state == State.AWAITING_APPROVAL:
            trip.decide("approve")
        assert trip["state"] == "confirmed", trip.last_words
        return trip

    def run(self):
        """Be the sweeper and the workers, skipping each wait, until no booking is busy."""
        for _ in range(500):
            self.work()
            if not self.skip_to_next(busy=True):
                return
        raise AssertionError("A booking never came to rest.")

    def wait(self, **duration):
        """Let time pass, with every timer firing on the way."""
        end = timezone.now() + timedelta(**duration)
        while self.skip_to_next(next_run_at__lte=end):
            self.work()
        self.clock.move_to(end)
        self.run()

    def wait_for_tickets(self):
        """As long as a consolidator can be waited for, and no longer than is needed."""
        if Booking.objects.filter(state=State.AWAITING_TICKET).exists():
            self.wait(hours=25)

    def skip_to_next(self, **which):
        """Move the clock on to when the first such booking is due. False if there is none."""
        times = list(Booking.objects.filter(**which).values_list("next_run_at", flat=True))
        if times:
            self.clock.move_to(max(min(times), timezone.now()))
        return bool(times)

    def work(self):
        for booking_id in sweeper.take_due():
            worker.advance(booking_id)

    @contextmanager
    def rewinding(self):
        """Afterwards the database, the suppliers and the clock are as they were before."""
        store, now = self.sandbox._store.db, timezone.now()
        saved = store.serialize()
        gateway.supplier.cache_clear()  # A token from another run would change this one.
        try:
            with transaction.atomic():
                yield
                transaction.set_rollback(True)
        finally:
            store.deserialize(saved)
            self.sandbox.clear_faults()
            self.clock.move_to(now)
            self._raised.reset_mock()
            cache.clear()

    @property
    def worker_raised(self):
        """The worker survives its own bugs, so a test has to ask."""
        return self._raised.called

    def send_mail(self):
        delivery.deliver_due()

    def statuses(self, section):
        return [record["status"] for record in self.sandbox.ledger()[section]]

    def calls(self, *operations):
        made = [call["operation"] for call in self.sandbox.ledger()["calls"]]
        return [name for name in made if name in operations]


class Trip:
    """One booking, as its traveler sees it through the API."""

    def __init__(self, world, booking_id, role):
        self.world, self.id, self.role = world, booking_id, role

    def __getitem__(self, field):
        return (self.world.answers.about(self) or self.read())[field]

    def read(self):
        """Always a new request, where `trip[field]` makes one only if something has changed."""
        response = self.world.client(self.role).get(f"/api/v1/bookings/{self.id}/")
        self.world.answers.keep(self, response.content)
        return response.json()

    def post(self, route, body, *, role=None, **extra):
        client = self.world.client(role or self.role)
        return client.post(f"/api/v1/bookings/{self.id}/{route}/", body, **extra)

    def do(self, route, body, *, role=None, wait=True):
        response = self.post(route, body, role=role)
        assert response.status_code == 200, response.data
        if wait:
            self.world.run()
        return self

    def say(self, text, *, wait=True):
        return self.do("messages", {"message": text}, wait=wait)

    def option(self, kind, **wanted):
        """The cheapest option of a kind that has the wanted fields."""
        return _cheapest(self["options"], kind, wanted)

    def all_options(self, kind):
        """From every page of the list."""
        client, found = self.world.client(self.role), []
        url = f"/api/v1/bookings/{self.id}/options/?kind={kind}"
        while url:
            page = client.get(url).json()
            url, found = page["next"], [*found, *page["results"]]
        return found

    def find(self, kind, fits):
        """The best option whose offer fits."""
        for option in results.on_offer(self.row)[kind].options:
            if fits(option.offer):
                return {"id": str(option.pk)}
        raise AssertionError(f"No {kind} fits.")

    def select(self, *options, **body):
        return self.do("selection", {"options": [option["id"] for option in options], **body})

    def choose(self, *, prepaid=False):
        """A holdable flight and a hotel, as far as each is on offer."""
        wanted = {"flight": {"holdable": True}, "hotel": {"refundable": not prepaid}}
        options = self["options"]
        kinds = {option["kind"] for option in options}
        return self.select(*(_cheapest(options, kind, wanted[kind]) for kind in kinds))

    def confirm(self, *, wait=True):
        return self.do("confirmation", {"quote": self["quote"]["digest"]}, wait=wait)

    def decide(self, decision, *, role="approver"):
        body = {"decision": decision, "quote": self["quote"]["digest"]}
        return self.do("approval", body, role=role)

    def part(self, kind, traveler=None):
        """The latest reservation of a kind."""
        whose = traveler and self.world.people[traveler].pk
        theirs = (
            reservation
            for reservation in self["reservations"]
            if whose in (None, reservation["traveler"])
        )
        return [part for part in theirs if part["kind"] == kind][-1]

    def quote_cancellation(self, *parts, role=None):
        body = {"reservations": [part["id"] for part in parts]} if parts else {}
        return self.do("cancellation-quote", body, role=role)["cancellation_quote"]

    def cancel(self, *parts, role=None, wait=True):
        """On the open quote, or else on a new one."""
        quote = self["cancellation_quote"] or self.quote_cancellation(*parts, role=role)
        return self.do("cancellation", {"quote": quote["digest"]}, role=role, wait=wait)

    def quote_change(self, kind, **days):
        """The cheapest change of a reservation to those days, as far as its quote."""
        self.do("change", {"reservation": self.part(kind)["id"], **days})
        wanted = {"refundable": True} if kind == "hotel" else {}
        return self.select(self.option(kind, **wanted), reason="The meeting moved.")

    @property
    def row(self):
        return Booking.objects.get(pk=self.id)

    @property
    def last_words(self):
        return self["messages"][-1]["text"]

    @property
    def buttons(self):
        return self["messages"][-1]["buttons"]

    @property
    def reservations(self):
        return [
            (reservation["kind"], reservation["status"]) for reservation in self["reservations"]
        ]


def _cheapest(options, kind, wanted):
    fitting = [
        option
        for option in options
        if option["kind"] == kind and all(option[name] == value for name, value in wanted.items())
    ]
    return min(fitting, key=lambda option: float(option["price"]["amount"]))
