"""What travelers, airlines and hotels do to a booked trip in the simulation."""

from collections import Counter
from contextlib import suppress
from datetime import date, timedelta

from django.utils import timezone

from bookings.core.errors import BookingError
from bookings.services import amendments, book
from bookings.servicing import cancellation, change
from bookings.webhooks import events
from tests.proofs import ledger
from tests.proofs.amendments import confirm_cancellation
from tests.proofs.orders import confirm
from travelagent.sandbox.faults import Context

OUT, BACK = date(2027, 2, 9), date(2027, 2, 12)


def cancel_at_the_hotel(sandbox, room):
    with sandbox._store.transaction():
        sandbox._hotels.cancel(room["supplier"], room["id"], Context(timezone.now()))


class SecondThoughts:
    def __init__(self, world, random):
        self.world, self.random = world, random
        self.rooms_cancelled = set()
        self.awaits_a_poll = self.fare_fell = False
        self.done = Counter()
        self.first_remedy_quote = None
        """The first remedy's quote, until anything else is done to the trip."""

    def go_on(self, trip):
        """The traveler's next step: ask, choose, consent, or think better of it."""
        booking, by = trip.row, self.world.people[trip.role]
        with suppress(BookingError):
            has_other_plans = booking.only_offers_remedies and self.random.random() < 0.2
            if has_other_plans or not (booking.change or booking.cancellation):
                self.ask(booking, by)
            elif self.random.random() < 0.1:
                amendments.keep_trip(booking.pk, by=by)
                self.done["withdrawn"] += 1
            elif booking.cancellation:
                self.consent_to_cancel(trip, by)
            elif booking.awaits_approval:
                self.approve(booking)
            elif booking.quotes_change:
                confirm(trip)
            elif options := booking.shown_options():
                # Mostly the first, so that a change that was lost is often asked for again.
                option = options[0] if self.random.random() < 0.5 else self.random.choice(options)
                book.select_options(booking.pk, by=by, options=[str(option.pk)], reason="Work.")
                is_first = option.remedy and option == options[0]
                self.first_remedy_quote = (
                    trip.row.quote if is_first and self._knows_all(trip) else None
                )

    def took_first_remedy(self, trip):
        consented = trip.row.quotes.filter(consent__isnull=False).last()
        quote = self.first_remedy_quote
        return quote is not None and quote == consented and not quote.needs_approval

    def _knows_all(self, trip):
        """Whether the agent had read of every disruption."""
        unread = self.awaits_a_poll or self.rooms_cancelled
        return not (unread or trip.row.reservations.exclude(nudged_at=None).exists())

    def ask(self, booking, by):
        self.first_remedy_quote = None
        changeable = change.changeable_parts(booking)
        if changeable and self.random.random() < 0.6:
            self.ask_to_change(booking, by, self.random.choice(changeable))
        elif parts := cancellation.cancellable_parts(booking):
            named = [self.random.choice(parts).pk] if self.random.random() < 0.4 else []
            amendments.quote_cancellation(booking.pk, by=by, parts=named)

    def ask_to_change(self, booking, by, part):
        later = BACK + timedelta(days=self.random.choice([0, 1, 1, 2]))
        if part.kind == "hotel":
            first = OUT + timedelta(days=self.random.choice([0, 1, 1]))
            amendments.change_nights(
                booking.pk, by=by, part=part.pk, check_in=first, check_out=later
            )
        else:
            days = {1: later} if self.random.random() < 0.8 else {0: OUT - timedelta(days=1)}
            amendments.change_flights(booking.pk, by=by, part=part.pk, days=days)

    def consent_to_cancel(self, trip, by):
        try:
            confirm_cancellation(trip)
        except BookingError as error:
            if error.code == "stale_quote":
                amendments.keep_trip(trip.id, by=by)

    def approve(self, booking):
        decision = self.random.choice(["approve", "approve", "reject"])
        by, digest = booking.quote.approval.approver, booking.quote.digest
        book.decide_approval(booking.pk, by=by, digest=digest, decision=decision)

    def disrupt(self, trip):
        """Only once the trip was confirmed: until then, the faults play the suppliers' part."""
        if not trip.row.messages.filter(topic="confirmed").exists():
            return
        self.first_remedy_quote = None
        records = ledger.records_of(self.world.sandbox.ledger(), trip.id)
        tickets = [flight for flight in records["flights"] if flight["status"] == "ticketed"]
        if tickets and not self.fare_fell and self.random.random() < 0.3:
            self.exchange_for_less(self.random.choice(tickets))
            return
        flights = [flight for flight in records["flights"] if flight["supplier"] == "duffel"]
        bought = [
            part
            for part in (*flights, *flights, *records["hotels"])
            if part["status"] in ledger.BOUGHT
        ]
        if not bought:
            return
        part = self.random.choice(bought)
        if part in flights:
            self.disrupt_flight(part)
        else:
            cancel_at_the_hotel(self.world.sandbox, part)
            self.rooms_cancelled.add(part["reference"])
            self.done["room cancelled by its hotel"] += 1

    def exchange_for_less(self, flight):
        self.world.sandbox.disrupt(flight["reference"], fare_falls_by="100.00")
        self.awaits_a_poll = self.fare_fell = True
        self.done["exchanged at a terminal"] += 1

    def disrupt_flight(self, flight):
        what = self.random.choice(
            [*({"minutes": move} for move in (95, -40, 1440)), *[{"cancelled": True}] * 2]
        )
        with suppress(ValueError):  # That journey is cancelled already.
            way = self.random.randrange(2)
            self.world.sandbox.disrupt(flight["reference"], slice=way, silent=True, **what)
            self.done["flight retimed" if "minutes" in what else "flight cancelled"] += 1
        if self.random.random() < 0.5:
            self.awaits_a_poll = True
        else:
            name = f"event {self.random.random()}"
            events.receive("duffel", event_id=name, event_type="changed", record_id=flight["id"])
