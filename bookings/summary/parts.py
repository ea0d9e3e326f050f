"""One ticket, room or card payment, as it stands now."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from bookings.core.nights import Stay
from bookings.core.products.flight import seats_on
from bookings.core.states import DesiredState
from bookings.models import Reservation
from bookings.summary import itinerary
from bookings.summary.status import PartStatus, status_of
from travelagent.domain.extras import Extra
from travelagent.domain.money import Money
from travelagent.domain.names import TicketName, UnticketableNameError
from travelagent.domain.offers import Slice
from travelagent.domain.seats import Seats


class ScheduleChange(NamedTuple):
    before: Slice
    after: Slice


@dataclass(frozen=True)
class Part:
    reservation: Reservation
    ticketed_name: TicketName | None = None
    """The name that its supplier was given, whatever the profile has said since."""
    nights_needed: Stay | None = None
    """The nights that the flights call for, if this is a room for other nights."""

    def __str__(self) -> str:
        return str(self.reservation)

    @cached_property
    def status(self) -> PartStatus:
        return status_of(self.reservation)

    @property
    def templates(self) -> list[str]:
        """Those that may word its status. A kind need not word every detail of a family."""
        names = (self.status.value, self.status.family, PartStatus.CHECKING.value)
        own = [f"replies/{self.reservation.kind}/{name}.txt" for name in names]
        return [f"replies/part/{self.status.value}.txt", *own]

    @property
    def amount(self) -> Money | None:
        """Only while money is paid or tied up."""
        return self.reservation.paid if self.reservation.is_live else None

    @property
    def price(self) -> Money:
        """What was paid for it, in money and in airline credit."""
        paid, record = self.reservation.paid, self.reservation.record
        return paid + record.paid_by_credit if record and record.paid_by_credit else paid

    @property
    def exists(self) -> bool:
        """Whether it exists at the supplier, may exist, or once did."""
        return self.status is not PartStatus.UNBOOKED

    @property
    def is_wanted(self) -> bool:
        return self.reservation.desired_state != DesiredState.CANCEL

    @property
    def is_confirmed(self) -> bool:
        return self.status.family in (PartStatus.TICKETED, PartStatus.BOOKED)

    @property
    def stands(self) -> bool:
        """It has its place in the itinerary, even if the airline has cancelled a flight of it."""
        return self.is_wanted and (self.reservation.is_secured or bool(self.grounded))

    @property
    def is_in_question(self) -> bool:
        """It is meant to be part of the trip, and its supplier does not confirm it.

        Accepting the Case of a cancelled flight gives nobody a seat, so that stays in question.
        """
        reservation = self.reservation
        if reservation.desired_state == DesiredState.ACCEPTED:
            return self.status is PartStatus.GROUNDED
        return reservation.desired_state == DesiredState.KEEP and not reservation.is_secured

    @property
    def failed_to_cancel(self) -> bool:
        return self.is_confirmed and self.reservation.agreed is not None and not self.is_wanted

    @property
    def is_renamed(self) -> bool:
        """The name in its traveler's profile is no longer the one that it was booked in."""
        if not (self.ticketed_name and self.reservation.is_live and self.reservation.traveler):
            return False
        try:
            return self.ticketed_name != self.reservation.traveler.ticket_name
        except UnticketableNameError:
            return True

    @property
    def extras(self) -> list[Extra]:
        """The seats and bags that its supplier confirms."""
        offer, missing = self.reservation.offer, self.reservation.missing_extras
        bought = offer.extras if offer and self.is_confirmed else ()
        return [extra for extra in bought if extra not in missing]

    @property
    def journeys(self) -> tuple[Slice, ...]:
        offer = self.reservation.offer
        return offer.journeys if offer else ()

    @property
    def schedule_changes(self) -> list[ScheduleChange]:
        sold = itinerary.as_sold(self.reservation)
        pairs = zip(sold.journeys if sold else (), self.journeys, strict=False)
        return [ScheduleChange(old, new) for old, new in pairs if old.schedule != new.schedule]

    @property
    def grounded(self) -> list[Slice]:
        """The journeys on which the airline has cancelled a flight."""
        offer, record = self.reservation.offer, self.reservation.record
        if not (offer and record and self.status is PartStatus.GROUNDED):
            return []
        return [
            journey
            for journey in offer.journeys
            if Seats.NONE in (seats_on(leg, offer, record) for leg in journey.segments)
        ]
