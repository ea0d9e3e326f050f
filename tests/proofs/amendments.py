"""Confirmed trips, and changes and cancellations of them, each brought as far as its quote."""

from dataclasses import dataclass, field, replace

from bookings.engine import unit_of_work
from bookings.services import amendments
from tests.bookings.disruptions import DAY, disrupt, remedy
from tests.proofs.orders import EXTRAS_ORDERS, GDS_ORDERS, ORDERS, Order, confirm

VOIDABLE = ORDERS[0]
WITH_A_PENALTY = Order("penalty", "refundable", ("hotel.book", "flight.ticket"))
A_DAY_LATER = {"return_date": "2027-02-13"}
A_NIGHT_LATER = {"check_in": "2027-02-10", "check_out": "2027-02-13"}
A_NIGHT_MORE = {"check_in": "2027-02-09", "check_out": "2027-02-13"}


@dataclass(frozen=True)
class Confirmed:
    """A trip that was booked a while ago, with nothing yet asked of it."""

    order: Order

    def __getattr__(self, name):
        return getattr(self.order, name)

    def __str__(self):
        return f"confirmed {self.order}"

    def quote(self, world, role="traveler"):
        trip = self.order.quote(world, role)
        confirm(trip)
        world.run()
        if trip.row.awaits_approval:
            trip.decide("approve")
        assert trip.row.state == "confirmed", trip.last_words
        world.wait(minutes=10)
        return trip

    def consent(self, trip):
        """There is nothing to consent to."""


@dataclass(frozen=True)
class Cancelling(Confirmed):
    kind: str | None = None
    """Of the one part to cancel."""

    def __str__(self):
        return f"cancelling {self.kind or 'all'} of {self.order}"

    def quote(self, world, role="traveler"):
        trip = super().quote(world, role)
        assert trip.quote_cancellation(*([trip.part(self.kind)] if self.kind else []))
        return trip

    def consent(self, trip):
        confirm_cancellation(trip)


@dataclass(frozen=True)
class Exchanged(Confirmed):
    """Its ticket was exchanged at a terminal for a cheaper one, which has not been read yet."""

    hours_to_settle = 25
    """If the read fails, the next is the daily one."""

    def __str__(self):
        return f"exchanged {self.order}"

    def quote(self, world, role="traveler"):
        trip = super().quote(world, role)
        world.sandbox.disrupt(trip.part("flight")["reference"], fare_falls_by="100.00")
        return trip

    def consent(self, trip):
        flight = trip.row.reservations.get(kind="flight")
        with unit_of_work.locked(trip.id) as booking:
            booking.reservation(flight.pk).reread = flight.record.id
            unit_of_work.request_work(booking)


@dataclass(frozen=True)
class CancellingAfterAnExchange(Exchanged):
    hours_to_settle = 1

    def __str__(self):
        return f"cancelling {super().__str__()}"

    def quote(self, world, role="traveler"):
        trip = super().quote(world, role)
        assert trip.quote_cancellation()
        return trip

    def consent(self, trip):
        confirm_cancellation(trip)


@dataclass(frozen=True)
class Changing(Confirmed):
    kind: str
    days: dict = field(hash=False)

    def __str__(self):
        return f"changing {self.kind} of {self.order}"

    def quote(self, world, role="traveler"):
        return super().quote(world, role).quote_change(self.kind, **self.days)

    def consent(self, trip):
        confirm(trip)


@dataclass(frozen=True)
class Stranded(Confirmed):
    """A journey is cancelled, nothing else flies that day, and a remedy of one means is quoted."""

    means: str
    journey: int
    takes_first_remedy = True

    def __str__(self):
        return f"{self.means} after the airline cancelled a flight of {self.order}"

    def quote(self, world, role="traveler"):
        trip = super().quote(world, role)
        world.arm("flight.change_search", "no_results", len(self.party) or 1)
        world.arm("flight.search", "no_results", 2)
        disrupt(trip, slice=self.journey, cancelled=True)
        return trip.select(remedy(trip, self.means))

    def consent(self, trip):
        confirm(trip)


@dataclass(frozen=True)
class Accepting(Confirmed):
    """The way home is moved by a day, and accepting that, with the night it needs, is quoted."""

    takes_first_remedy = True

    def __str__(self):
        return f"accepting the airline's new flights for {self.order}"

    def quote(self, world, role="traveler"):
        trip = super().quote(world, role)
        disrupt(trip, slice=1, minutes=DAY)
        return trip.select(remedy(trip, "accept"))

    def consent(self, trip):
        confirm(trip)


def confirm_cancellation(trip):
    booking, person = trip.row, trip.world.people[trip.role]
    amendments.confirm_cancellation(booking.pk, by=person, digest=booking.cancellation.digest)


CANCEL_WITH_A_PENALTY = Cancelling(WITH_A_PENALTY)
VOID = Cancelling(VOIDABLE)
VOID_IN_A_GDS = Cancelling(replace(GDS_ORDERS[0], room=None))
CANCEL_THE_ROOM = Cancelling(VOIDABLE, "hotel")
CHANGE_THE_FLIGHT = Changing(VOIDABLE, "flight", A_DAY_LATER)
CHANGE_THE_ROOM = Changing(VOIDABLE, "hotel", A_NIGHT_LATER)
ADD_A_NIGHT = Changing(VOIDABLE, "hotel", A_NIGHT_MORE)
REISSUE_IN_A_GDS = Changing(replace(GDS_ORDERS[0], room=None), "flight", A_DAY_LATER)
EXCHANGE_AND_MOVE_THE_ROOM = Stranded(VOIDABLE, "change", journey=0)
NEW_TICKET_AND_A_NIGHT = Stranded(VOIDABLE, "new_ticket", journey=1)
EXCHANGE_FOR_TWO = Stranded(replace(VOIDABLE.for_two(), room=None), "change", journey=0)
ACCEPT_AND_A_NIGHT = Accepting(VOIDABLE)
FLIGHT_AT = {
    order.flights: replace(order, room=None)
    for order in (VOIDABLE, GDS_ORDERS[0], *GDS_ORDERS[2:4])
}

STRANDED = [
    EXCHANGE_AND_MOVE_THE_ROOM,
    NEW_TICKET_AND_A_NIGHT,
    EXCHANGE_FOR_TWO,
    ACCEPT_AND_A_NIGHT,
]
CONFIRMED = [
    Confirmed(VOIDABLE),
    Confirmed(replace(WITH_A_PENALTY, room="prepaid")),
    Confirmed(replace(VOIDABLE, fare="unvoidable")),
    Confirmed(replace(VOIDABLE, fare="refundable")),
    Confirmed(replace(VOIDABLE, card=False)),
    Confirmed(VOIDABLE.for_two()),
    Confirmed(GDS_ORDERS[1]),
    Confirmed(replace(EXTRAS_ORDERS[0], fare="refundable")),
]
