"""Puts flights and rooms together into whole remedies, and ranks them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from django.conf import settings
from django.utils import timezone

from bookings.core.errors import ConflictError
from bookings.core.nights import spoken
from bookings.core.states import Kind
from bookings.decisions.changing import RELEASE_MARGIN
from bookings.models import Booking, Line, Listing, Option, Reservation
from bookings.models.quotes import Release
from bookings.models.remedies import Means, Remedy, Share, Way
from bookings.quotes import double_booking, gatekeeper
from bookings.servicing.rescue import rooms
from bookings.servicing.rescue.flights import TIME_TO_BOARD, Trouble
from bookings.shopping.plans.slots import added_slot, slot_of
from bookings.shopping.shortlist import SIZE, Candidate
from bookings.summary.problems import flight_problems
from bookings.summary.timeline import Timeline
from policy.engine import Outcome
from travelagent.suppliers.protocols import CancellationTerms, Query

Found = Callable[[Query], tuple[Listing, Sequence[Candidate]] | None]
Terms = Mapping[int, CancellationTerms | None]


def choose(troubles: Sequence[Trouble], ways: Sequence[Way]) -> tuple[tuple[Way, ...], ...]:
    """The best of each means and then the next best, on which a party stays together if it can."""
    ranked = sorted(ways, key=_place)
    theirs = {
        trouble.traveler: [way for way in ranked if way.traveler == trouble.traveler]
        for trouble in troubles
    }
    leader, *others = [own for own in theirs.values() if own] or [[]]
    best_of_means = {way.means: way for way in reversed(leader)}
    picks = {(way.means, _broken_flights(troubles, way)): way for way in best_of_means.values()}
    for way in leader:
        flights = _broken_flights(troubles, way)
        if len(picks) < SIZE and all(flights != taken for _, taken in picks):
            picks[way.means, flights] = way
    return tuple(
        (way, *(_most_alike(own, way) for own in others))
        for way in sorted(picks.values(), key=_place)
    )


def _place(way: Way) -> tuple[tuple[bool, ...], Decimal]:
    return way.drawbacks, way.score


def _schedule(way: Way) -> list[object]:
    return [journey.schedule for journey in way.offer.journeys] if way.offer else []


def _broken_flights(troubles: Sequence[Trouble], way: Way) -> object:
    """Two ways that differ only on another journey are not worth two places."""
    trouble = next(trouble for trouble in troubles if trouble.traveler == way.traveler)
    if way.offer is None:
        return None
    return _schedule(way)[trouble.to_fly.index(trouble.broken[0]) - len(trouble.to_fly)]


def _most_alike(ranked: Sequence[Way], lead: Way) -> Way:
    together = [way for way in ranked if _schedule(way) == _schedule(lead)]
    return next((way for way in together if way.means is lead.means), (together or ranked)[0])


@dataclass
class Assembly:
    booking: Booking
    troubles: Mapping[int, Trouble]
    terms: Terms

    def needs(self, way: Way) -> list[rooms.Need]:
        if way.means is Means.OWN_BED:
            return []
        trouble = self.troubles[way.traveler]
        timeline = trouble.after(way)
        return list(rooms.needs_of(timeline, self.booking.request, self.terms, trouble.now))

    def rooms_that_may_move(self, way: Way) -> list[Reservation]:
        timeline = self.troubles[way.traveler].after(way)
        spare = (rooms.rooms_with_spare_nights(timeline, wait) for wait in timeline.waits)
        unconfirmed = [room for room in timeline.rooms if room.lacks_seats]
        return [*(room for pairs in spare for room, _ in pairs), *unconfirmed]

    def options(self, chosen: Sequence[Sequence[Way]], found: Found) -> list[Option]:
        """Each is judged as its quote will be. One that could not be confirmed is left out."""
        options = []
        for ways in chosen:
            shares = tuple(self._share(way, found) for way in ways)
            remedy = Remedy(means=ways[0].means, shares=shares, currency=settings.COMPANY_CURRENCY)
            remedy = remedy.replace(good_until=_deadline(remedy))
            verdict = gatekeeper.assess(
                self.booking, remedy.lines, [], self.booking.choices
            ).verdict
            does_something = remedy.lines or remedy.amendment.accepts
            if does_something and verdict.outcome is not Outcome.HIDDEN and self._is_free(remedy):
                kept = (
                    self.booking.reservation(remedy.amendment.accepts[0])
                    if not remedy.lines
                    else None
                )
                offer = kept.offer if kept else remedy.lines[0].offer
                options.append(Option(offer=offer, verdict=verdict, remedy=remedy))
        return sorted(options, key=_drawbacks)

    def _is_free(self, remedy: Remedy) -> bool:
        """False if a traveler is on one of its flights already, on another trip."""
        try:
            double_booking.check(self.booking, remedy.lines)
        except ConflictError:
            return False
        return True

    def _share(self, way: Way, found: Found) -> Share:
        trouble = self.troubles[way.traveler]
        timeline = trouble.after(way)
        share = Share(
            traveler=way.traveler,
            makes_appointment=timeline.makes(trouble.appointment),
            leaves_a_problem=bool(flight_problems(timeline, trouble.now)),
        )
        share = _noted(share, *_warnings(share, way, trouble))
        if way.offer and trouble.ticket:
            share = self._with_ticket(share, way, trouble.ticket)
        has_every_bed = True
        for need in self.needs(way):
            if roomed := self._with_room(share, need, found):
                share = roomed
            elif not need.is_saving:
                has_every_bed = False
        share = _noted(share, *_unused_nights(timeline, share))
        if not has_every_bed:
            lack = "I found no room for every night of the wait. Ask the travel desk for one."
            return _noted(share, lack).replace(leaves_a_problem=True)
        if way.means in (Means.ACCEPT, Means.OWN_BED):
            tickets = dict.fromkeys(journey.ticket.pk for journey in timeline.journeys)
            return share.replace(accepts=tuple(tickets))
        return share

    def _with_ticket(self, share: Share, way: Way, old: Reservation) -> Share:
        assert way.offer is not None
        line = Line(
            offer=way.offer,
            search=way.search,
            traveler=way.traveler,
            slot=old.slot,
            replaces=old.pk,
        )
        share = share.replace(lines=(line,))
        if way.offer.is_exchange:
            return share
        if old.has_begun and old.is_secured and not self.terms.get(old.pk):
            return _noted(share, f"{old} is partly flown. It stays as it is, and is not refunded.")
        return share.replace(releases=(self._release(old),))

    def _with_room(self, share: Share, need: rooms.Need, found: Found) -> Share | None:
        """None if no room can be had."""
        old = need.old
        releases = (*share.releases, self._release(old)) if old else share.releases
        if need.query is None:
            return share.replace(releases=releases) if need.is_saving else None
        listing, candidates = found(need.query) or (None, ())
        room = rooms.best_room(need, candidates)
        if listing is None or room is None:
            return None
        taken = [part.slot for part in self.booking.all_reservations()]
        base = need.beside.slot if need.beside else slot_of(self.booking.request, need.query)
        slots = [*taken, *(line.slot for line in share.lines)]
        line = Line(
            offer=room,
            search=listing.search_at(room.supplier),
            traveler=share.traveler,
            slot=old.slot if old else added_slot(base or Kind.HOTEL, slots),
            replaces=old and old.pk,
        )
        return share.replace(lines=(*share.lines, line), releases=releases)

    def _release(self, part: Reservation) -> Release:
        """Without the supplier's terms, it is cancelled only for a full refund."""
        if terms := self.terms.get(part.pk):
            return Release(reservation=part.pk, terms=terms)
        nothing = part.paid * 0
        in_full = CancellationTerms(refund=part.paid, credit=nothing, penalty=nothing)
        return Release(
            reservation=part.pk, terms=in_full if part.is_live else None, is_quoted=False
        )


def _deadline(remedy: Remedy) -> datetime | None:
    departures = (moment for line in remedy.lines for moment in line.offer.departures)
    limits = [moment - TIME_TO_BOARD for moment in departures]
    terms = (release.terms for release in remedy.amendment.releases)
    limits += [known.valid_until - RELEASE_MARGIN for known in terms if known and known.valid_until]
    return min((limit for limit in limits if limit > timezone.now()), default=None)


def _noted(share: Share, *notes: str) -> Share:
    return share.replace(notes=(*share.notes, *notes))


def _warnings(share: Share, way: Way, trouble: Trouble) -> Iterator[str]:
    if share.leaves_a_problem:
        yield "Another flight of this trip must then be put right as well."
    if share.makes_appointment is False:
        yield "These flights miss the appointment."
    if way.means is Means.NEARBY:
        yield f"It does not leave from {trouble.origin}. Getting to its airport is not included."
    if way.means is Means.OWN_BED:
        yield "No room is booked for the nights that have none."


def _unused_nights(timeline: Timeline, share: Share) -> Iterator[str]:
    given_up = {release.reservation for release in share.releases}
    for wait in timeline.waits:
        for room, nights in rooms.rooms_with_spare_nights(timeline, wait):
            if room.pk not in given_up:
                yield (
                    f"The room at {room} stays booked and paid for on "
                    f"{' and '.join(map(spoken, nights))}, when you will not be there. "
                    "Tell the hotel when you will arrive, or it may give the room away."
                )


def _drawbacks(option: Option) -> tuple[bool, ...]:
    """The sort is stable, so remedies that are alike in these keep the order of their scores."""
    remedy = option.remedy
    assert remedy is not None
    return (
        remedy.means is Means.OWN_BED,
        remedy.leaves_a_problem,
        option.verdict.outcome is Outcome.NEEDS_APPROVAL,
        remedy.makes_appointment is False,
    )
