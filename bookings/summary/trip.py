"""A trip as it stands now: its parts, its money and its open Cases.

It is worked out from the booking's reservations, party and open Cases, and makes no other query.
"""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from bookings.core import nights
from bookings.core.labels import title_of
from bookings.core.products.entries import Entry
from bookings.core.states import BUYING, DesiredState, Kind, State, StepStatus
from bookings.decisions.snapshot import BOUGHT
from bookings.models import Booking, Case, Reservation
from bookings.summary import itinerary, unused_nights
from bookings.summary.outline import Outline, outline_of
from bookings.summary.parts import Part
from bookings.summary.problems import Code, Problem, problems_of
from bookings.summary.receipts import Receipt, receipt_of
from bookings.summary.status import PartStatus
from bookings.summary.timeline import Timeline, timeline_of
from travelagent.accounts.models import User
from travelagent.domain.money import Money
from travelagent.domain.names import TicketName
from travelagent.domain.offers import AnyOffer, FlightOffer
from travelagent.suppliers.protocols import Operation, Status

PAID_FOR = (State.CONFIRMED, State.CHANGING, State.CANCELLING, State.CANCELLED, State.SETTLED)
TO_BE_TRAVELED = (State.CONFIRMED, State.CHANGING, State.CANCELLING, State.SETTLED)
TONES = {
    "good": (State.CONFIRMED,),
    "accent": (State.OFFERED, State.QUOTED),
    "busy": (State.SEARCHING, State.BOOKING, State.CHANGING, State.CANCELLING, State.ROLLING_BACK),
    "warn": (State.AWAITING_APPROVAL, State.AWAITING_TICKET, State.INCOMPLETE),
    "bad": (State.ROLLED_BACK,),
}


class Badge(NamedTuple):
    label: str
    tone: str


class Share(NamedTuple):
    """What one traveler has of the trip, and what that has cost."""

    person: User
    parts: list[Part]
    cost: list[Money]
    has_itinerary: bool


@dataclass
class TripSummary:
    booking: Booking
    viewer: User | None = None
    """Someone who travels in a party is given the heading, badge and price of their own share."""

    @cached_property
    def reservations(self) -> list[Reservation]:
        return self.booking.all_reservations()

    @cached_property
    def every_part(self) -> dict[int, Part]:
        """By reservation, with those of earlier attempts and those that a change has replaced."""
        needed = self._nights_needed()
        return {
            reservation.pk: Part(
                reservation, self._ticketed_name(reservation), needed.get(reservation.pk)
            )
            for reservation in self.reservations
        }

    @cached_property
    def current(self) -> list[Reservation]:
        """What the last attempt to book bought, what changes added, and what stands from before."""
        changes = {part.quote_id for part in self.reservations if part.amends}
        attempts = {part.quote_id for part in self.reservations} - changes
        latest = max(filter(None, attempts), default=0)
        return [
            reservation
            for reservation in self.reservations
            if reservation.quote_id == latest
            or reservation.is_left_over
            or reservation.agreed
            or reservation.desired_state != DesiredState.CANCEL
        ]

    @cached_property
    def holdings(self) -> list[Part]:
        """Flights, then rooms, then the card.

        What a change replaced is left to the receipt, unless something of it remains. What a
        change is still buying is left to its progress.
        """
        replaced = {part.replaces_id for part in self.reservations if part.record}
        buying = self.booking.quote_id if self.booking.state == State.CHANGING else 0
        parts = (
            self.every_part[reservation.pk]
            for reservation in self.current
            if reservation.status is not Status.EXCHANGED
            and (reservation.pk not in replaced or reservation.is_left_over)
        )
        settled = (part for part in parts if part.reservation.quote_id != buying or part.stands)
        return sorted(settled, key=lambda part: Kind.values.index(part.reservation.kind))

    @property
    def parts(self) -> list[Part]:
        return [part for part in self.holdings if part.reservation.offer]

    @property
    def cards(self) -> list[Part]:
        return [part for part in self.holdings if not part.reservation.offer]

    @property
    def shares(self) -> list[Share]:
        """In the party's order. Someone who has since been erased comes last."""
        owners = (part.reservation.traveler for part in self.parts)
        people = dict.fromkeys([*self.booking.party, *filter(None, owners)])
        return [
            Share(
                person,
                sorted(self.parts_of(person), key=_day_as_sold),
                self.receipt.net_for(person.pk),
                bool(itinerary.last_booked(self.reservations, person.pk)),
            )
            for person in people
        ]

    def parts_of(self, person: User) -> list[Part]:
        return [part for part in self.parts if part.reservation.traveler_id == person.pk]

    @property
    def own_parts(self) -> list[Part]:
        """The viewer's, without any that never came to exist."""
        parts = self.parts_of(self.viewer) if self.viewer else []
        return [part for part in parts if part.exists]

    def itinerary_of(self, person: User) -> list[Entry]:
        return itinerary.entries_of(self.reservations, person.pk)

    @property
    def cases(self) -> list[Case]:
        return self.booking.open_cases

    @property
    def is_booked(self) -> bool:
        """A purchase has ended and left something. From then on, its quote is only history."""
        ended = self.booking.state in (*PAID_FOR, State.INCOMPLETE)
        return ended or bool(self.booking.quote_keeps)

    def timeline_of(self, person: User) -> Timeline:
        return timeline_of(self.reservations, person.pk)

    def problems_of(self, person: User) -> list[Problem]:
        return [problem for problem in self.problems if problem.part.traveler_id == person.pk]

    @cached_property
    def problems(self) -> list[Problem]:
        """Everyone's, the gravest first. A trip that is as it was bought has none."""
        parts = (part for part in self.reservations if part.offer and part.record)
        is_altered = any(part.retimed_at or part.amends or not part.is_secured for part in parts)
        if self.booking.state not in TO_BE_TRAVELED or not is_altered:
            return []
        appointment, now = self.booking.request.appointment, timezone.now()
        found = (
            problem
            for person in self.booking.party
            for problem in problems_of(self.timeline_of(person), appointment, now)
        )
        return sorted(found, key=lambda problem: Code.values.index(problem.code))

    @property
    def own_problems(self) -> list[Problem]:
        """Someone who travels in a party has only their own. Anyone else has everyone's."""
        return self.problems_of(self.sharer) if self.sharer else self.problems

    @property
    def unused_night_warnings(self) -> list[tuple[User, str]]:
        """About rooms that were added or changed, unless other nights are proposed for them."""
        timelines = {person: self.timeline_of(person) for person in self.booking.party}
        return [
            (person, warning)
            for person, timeline in timelines.items()
            for room in timeline.rooms
            if room.amends and room.is_secured and not self.every_part[room.pk].nights_needed
            for warning in unused_nights.warnings_about(room.offer, timeline)
        ]

    @property
    def needs_attention(self) -> bool:
        return bool(self.problems) or any(
            part.nights_needed or part.is_in_question or part.is_renamed for part in self.parts
        )

    @cached_property
    def receipt(self) -> Receipt:
        return receipt_of(list(self.every_part.values()))

    @property
    def price(self) -> list[Money]:
        """What a booked trip has come to, or else what it is quoted at."""
        booking, sharer = self.booking, self.sharer
        if booking.state in PAID_FOR:
            cost = self.receipt.net_for(sharer.pk) if sharer else self.receipt.net
            return [amount for amount in cost if amount]
        quote = None if booking.state == State.ROLLING_BACK else booking.standing_quote
        # A quote that completes an earlier attempt has only part of the trip's price.
        return [quote.total] if quote and not quote.keeps else []

    @property
    def nothing_charged(self) -> bool:
        paid = (*BOUGHT, Status.CAPTURED, Status.REFUNDED)
        return not any(
            part.is_in_doubt or part.status in paid or (part.record and part.record.penalty)
            for part in self.reservations
        )

    @property
    def may_yet_be_charged(self) -> bool:
        """An order, or the payment for a hold, was given up for lost and could still land."""
        steps = (step for reservation in self.reservations for step in reservation.attempts)
        return any(
            step.status == StepStatus.ABSENT and step.operation == Operation.TICKET
            for step in steps
        ) or any(part.status.family == PartStatus.LOST for part in self.every_part.values())

    @property
    def sharer(self) -> User | None:
        """The viewer, if they are one of several on a trip that is paid for."""
        party = self.booking.party
        shares = self.booking.state in PAID_FOR and len(party) > 1 and self.viewer in party
        return self.viewer if shares else None

    @property
    def sharer_is_out(self) -> bool:
        """The viewer is one of a party, and has no flight or room left."""
        return bool(self.sharer) and not any(part.reservation.is_live for part in self.own_parts)

    @cached_property
    def outlined(self) -> list[Reservation]:
        """The viewer's flights and rooms, or else the first traveler's who still has any.

        When all of them are cancelled, they are those that were last booked.
        """
        if self.booking.state in BUYING:
            wanted = self.booking.trip_parts()
            return [part for part in wanted if part.traveler_id == self.booking.traveler_id]
        if not self.is_booked:
            return []
        people = [self.sharer] if self.sharer else self.booking.party
        for find in (itinerary.in_force, itinerary.last_booked):
            for person in people:
                if reservations := find(self.reservations, person.pk):
                    return reservations
        return []

    @cached_property
    def outline(self) -> Outline:
        offers = [self._with_flown_journeys(part) for part in self.outlined]
        return outline_of(self.booking.request, list(filter(None, offers)))

    @property
    def title(self) -> str:
        return title_of(self.outline.route)

    @property
    def badge(self) -> Badge:
        state, sharer = State(self.booking.state), self.sharer
        parts = self.parts_of(sharer) if sharer else self.parts
        if state in (State.CONFIRMED, State.SETTLED) and self.own_problems:
            return Badge(_("Needs attention"), "bad")
        if state is State.CONFIRMED and any(part.is_in_question for part in parts):
            return Badge(_("Needs attention"), "warn")
        if state is State.CONFIRMED and self.sharer_is_out:
            return Badge(_("Your share is cancelled"), "plain")
        tone = next((tone for tone, states in TONES.items() if state in states), "plain")
        return Badge(str(state.label), tone)

    def _with_flown_journeys(self, part: Reservation) -> AnyOffer | None:
        """A ticket that was bought on the way lacks what had been flown on the one before it."""
        if not (part.replaces_id and part.traveler_id and isinstance(part.offer, FlightOffer)):
            return part.offer
        journeys = timeline_of(self.reservations, part.traveler_id).journeys
        slices = tuple(journey.flights for journey in journeys if journey.ticket.slot == part.slot)
        return part.offer.replace(slices=slices or part.offer.slices)

    def _ticketed_name(self, reservation: Reservation) -> TicketName | None:
        """A change of flights keeps the name of the ticket that it changes."""
        if reservation.is_exchange and reservation.replaces_id:
            return self._ticketed_name(self.booking.reservation(reservation.replaces_id))
        writes = (step.write for step in reservation.attempts if step.status == StepStatus.DONE)
        sent = next((passenger for write in writes for passenger in write.passengers), None)
        return TicketName(sent.given_name, sent.family_name) if sent else None

    def _nights_needed(self) -> dict[int, nights.Stay]:
        """For each room that no longer fits, since the airline or a change has moved a flight."""
        live = [part for part in self.reservations if part.is_live]
        wanted = [part for part in live if part.desired_state != DesiredState.CANCEL]
        needed = {}
        for traveler in {
            part.traveler_id for part in wanted if part.retimed_at or part.is_exchange
        }:
            theirs = {part.slot: part for part in wanted if part.traveler_id == traveler}.values()
            offers = [offer for part in theirs if (offer := self._with_flown_journeys(part))]
            for room, stay in nights.misfits(offers):
                needed[next(part.pk for part in theirs if part.offer is room)] = stay
        return needed


def _day_as_sold(part: Part) -> date:
    """So that nothing changes its place in the itinerary when an airline moves it."""
    offer = itinerary.as_sold(part.reservation)
    return offer.first_day if offer else date.max
