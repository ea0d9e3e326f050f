"""Says which seats and bags an offer has for sale, and checks those that an order asks for."""

from collections.abc import Sequence
from datetime import datetime

from travelagent.sandbox.faults import Context, Kind
from travelagent.sandbox.flights import services
from travelagent.sandbox.flights.orders import Offer, Order
from travelagent.sandbox.flights.services import Service, departure_of
from travelagent.sandbox.refusals import Reason, RefusedError
from travelagent.sandbox.store import Row, Store, Table

Wanted = Sequence[tuple[str, int]]
"""Each service's id, and how many of it."""


class LostSeat(Row):
    """A seat that the airline gave to someone else, because of a fault."""

    departure: str
    seat: str

    @property
    def tags(self) -> tuple[str, ...]:
        return (self.departure,)


class ServiceDesk:
    def __init__(self, store: Store, orders: Table[Order]) -> None:
        self._store, self._orders = store, orders
        self._lost = Table(store, "lost seat", LostSeat)

    def bags(self, offer: Offer) -> list[Service]:
        people = (passenger["id"] for passenger in offer.search.passengers)
        return [bag for person in people for bag in services.bags(offer.id, offer.fare, person)]

    def free_seats(self, offer: Offer, now: datetime) -> list[Service]:
        return self._still_free(offer, self._seats(offer), now)

    def choose(self, offer: Offer, wanted: Wanted, ctx: Context) -> tuple[Service, ...]:
        if not wanted:
            return ()
        known = {service.id: service for service in (*self.bags(offer), *self._seats(offer))}
        if len(dict(wanted)) < len(wanted):
            raise _invalid("A service may be listed only once.")
        for service_id, quantity in wanted:
            if service_id not in known:
                raise _invalid("The offer has no such service.")
            if quantity > known[service_id].quantity:
                raise _invalid("The quantity is above the service's maximum.")
        chosen = [known[service_id].replace(quantity=quantity) for service_id, quantity in wanted]
        seats = [service for service in chosen if service.seat]
        if len({(seat.passenger, seat.journey, seat.hops) for seat in seats}) < len(seats):
            raise _invalid("A passenger may have only one seat on each segment.")
        if len({(seat.seat, seat.journey, seat.hops) for seat in seats}) < len(seats):
            raise _invalid("Two passengers cannot have the same seat.")
        if seats and ctx.injected(Kind.SEAT_GONE):
            self._lose(offer, seats[0], ctx.now)
        if self._still_free(offer, seats, ctx.now) != seats:
            raise RefusedError(Reason.SERVICE_GONE, "A requested seat is no longer available.")
        return tuple(chosen)

    def _seats(self, offer: Offer) -> list[Service]:
        people = (passenger["id"] for passenger in offer.search.passengers)
        return [seat for person in people for seat in services.seats(offer.id, offer.fare, person)]

    def _still_free(self, offer: Offer, seats: list[Service], now: datetime) -> list[Service]:
        departures = {flight: departure_of(flight) for flight in offer.fare.flights}
        taken = {place for name in departures.values() for place in self._taken(name, now)}
        places = ((departures[seat.flights(offer.fare)[0]], seat.seat) for seat in seats)
        return [
            seat
            for seat, place in zip(seats, places, strict=True)
            if place not in taken and not services.was_sold_elsewhere(*place)
        ]

    def _taken(self, departure: str, now: datetime) -> list[tuple[str, str]]:
        """A seat is free again once its order is cancelled, or changed to another flight."""
        orders = self._orders.scan(f"seat on {departure}")
        sold = (seat for order in orders if order.status(now) == "ticketed" for seat in order.seats)
        return [*sold, *((departure, lost.seat) for lost in self._lost.scan(departure))]

    def _lose(self, offer: Offer, seat: Service, now: datetime) -> None:
        departure = departure_of(seat.flights(offer.fare)[0])
        self._lost.add(
            LostSeat(id=self._store.new_id(), created_at=now, departure=departure, seat=seat.seat)
        )


def _invalid(message: str) -> RefusedError:
    return RefusedError(Reason.INVALID, message, field="services")
