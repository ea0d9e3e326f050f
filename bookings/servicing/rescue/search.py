"""Asks suppliers for what the remedies need: cancellation terms, then flights, then rooms."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from functools import cached_property, partial

from django.utils import timezone

from bookings.core.states import ChangeStatus
from bookings.engine.jobs import Continue, Job, Next, Sleep
from bookings.engine.unit_of_work import audit_decision
from bookings.models import Booking, Change, Listing, Option, Reservation
from bookings.models.remedies import Means, Rescue, Way
from bookings.saga import stranded
from bookings.servicing import cancellation
from bookings.servicing.change import can_exchange
from bookings.servicing.rescue import flights, remedies, watch
from bookings.servicing.rescue.flights import Trouble
from bookings.shopping import inquiries, summarize, verify_gate
from bookings.shopping.shortlist import Candidate
from bookings.summary.trip import TripSummary
from policy.engine.policy import ApprovalTerms
from policy.selectors import policy_for_today
from travelagent.domain.money import Money
from travelagent.suppliers.outcomes import Done
from travelagent.suppliers.protocols import FlightQuery, Query

ROUNDS = ((0,), (1, -1), (2,))
"""The days that each round of searches adds, counted from the planned one."""
AT_ONCE = 4
"""How many trips that leave earlier may still be waiting while this one asks suppliers."""
PAUSE_FOR_EACH_AHEAD = timedelta(milliseconds=200)
LONGEST_QUEUE = timedelta(minutes=15)


def next_step(booking: Booking, change: Change) -> Next:
    assert change.rescue is not None
    ahead = _trips_ahead(change)
    if ahead >= AT_ONCE:
        return Sleep(timezone.now() + ahead * PAUSE_FOR_EACH_AHEAD, busy=True)
    search = _Search(booking, change, watch.troubles_of(booking))
    step = search.find_flights() if change.rescue.ways is None else search.find_rooms()
    if isinstance(step, Sleep) and step.until:
        # All who wait for a rate limit are told the same moment, so they wake in their order.
        return Sleep(step.until + ahead * PAUSE_FOR_EACH_AHEAD, step.busy)
    return step


def _trips_ahead(change: Change) -> int:
    """When many trips are hit at once, suppliers' rate limits go to those that leave first."""
    now, needed_by = timezone.now(), change.needed_by
    if needed_by is None or now - change.created_at > LONGEST_QUEUE:
        return 0
    at_work = Booking.objects.filter(next_run_at__lte=now + LONGEST_QUEUE)
    searching = at_work.filter(
        change__status=ChangeStatus.SEARCHING, change__needed_by__lt=needed_by
    )
    unread = at_work.filter(
        reservations__nudged_at__range=(now - LONGEST_QUEUE, now),
        reservations__first_day__lt=needed_by.date(),
    )
    return searching.count() + unread.count()


class _Search:
    def __init__(self, booking: Booking, change: Change, troubles: Sequence[Trouble]) -> None:
        self.booking, self.change, self.troubles = booking, change, troubles
        opened = booking.listings.filter(pk__in=self.rescue.listings)
        self.listings = {listing.query.model_dump_json(): listing for listing in opened}
        self.judged: dict[int, list[Candidate]] = {}

    @property
    def rescue(self) -> Rescue:
        assert self.change.rescue is not None
        return self.change.rescue

    def find_flights(self) -> Next:
        tickets = (trouble.ticket for trouble in self.troubles if trouble.ticket)
        asked = [(trouble, *pair) for trouble in self.troubles for pair in self._queries(trouble)]
        if work := self._ask_for_terms(tickets) or self._pursue(query for *_, query in asked):
            return work
        ways = [way for trouble in self.troubles for way in flights.staying_put(trouble)]
        for trouble, means, query in asked:
            listing, candidates = self._found(query)
            release = self.rescue.terms.get(trouble.ticket.pk) if trouble.ticket else None
            ways += [
                way.replace(search=listing.search_at(way.offer.supplier))
                for way in flights.ways_on(trouble, means, candidates, release, self._allows)
                if way.offer
            ]
        is_short = any(_has_too_few(trouble, ways) for trouble in self.troubles)
        # Today's last seats may be over a cap that tomorrow's are not.
        is_short |= not self.rescue.rounds and any(
            _all_need_approval(trouble, ways) for trouble in self.troubles
        )
        if is_short and self.rescue.rounds + 1 < len(ROUNDS):
            self.change.advance_rescue(rounds=self.rescue.rounds + 1)
        else:
            self.change.advance_rescue(ways=remedies.choose(self.troubles, ways))
        return Continue()

    def find_rooms(self) -> Next:
        chosen = self.rescue.ways or ()
        by_traveler = {trouble.traveler: trouble for trouble in self.troubles}
        assembly = remedies.Assembly(self.booking, by_traveler, self.rescue.terms)
        ways = [way for together in chosen for way in together]
        if work := self._ask_for_terms(
            room for way in ways for room in assembly.rooms_that_may_move(way)
        ):
            return work
        needs = (need for way in ways for need in assembly.needs(way))
        if work := self._pursue(need.query for need in needs if need.query):
            return work
        self._present(assembly.options(chosen, self._found))
        return Continue()

    def _allows(self, cost: Money) -> bool:
        return self.rescue.is_stranded and self._approvals.waives(cost)

    @cached_property
    def _approvals(self) -> ApprovalTerms:
        return policy_for_today().approvals

    def _queries(self, trouble: Trouble) -> Iterator[tuple[Means, FlightQuery]]:
        """The day before is worth a search only for an appointment."""
        can_change = trouble.ticket is not None and can_exchange(trouble.ticket)
        cabin = self.booking.request.cabin
        for days in ROUNDS[: self.rescue.rounds + 1]:
            for days_later in days:
                if days_later >= 0 or trouble.appointment:
                    yield from flights.queries(trouble, days_later, cabin, can_change=can_change)

    def _ask_for_terms(self, parts: Iterable[Reservation]) -> Next | None:
        for part in parts:
            if part.is_live and part.pk not in self.rescue.terms:
                record = partial(_record_terms, self.change.pk, part.pk)
                return cancellation.ask_for_terms(part, self.change, record)
        return None

    def _pursue(self, queries: Iterable[Query]) -> Next | None:
        """A search that fails costs only its own remedies."""
        listings = list(dict.fromkeys(map(self._listing, queries)))
        while True:
            listings = [listing for listing in listings if not listing.has_failed]
            match inquiries.pursue(self.booking, listings):
                case Job() | Sleep() as work:
                    return work
                case Listing():
                    continue
                case _:
                    return verify_gate.next_step(listings)

    def _listing(self, query: Query) -> Listing:
        key = query.model_dump_json()
        if key not in self.listings:
            exchange = query.exchange if isinstance(query, FlightQuery) else None
            only = exchange.ticket.supplier if exchange else ""
            listing = inquiries.open_listing(self.booking, query, only=only, current=False)
            self.listings[key] = listing
            self.change.advance_rescue(listings=(*self.rescue.listings, listing.pk))
        return self.listings[key]

    def _found(self, query: Query) -> tuple[Listing, list[Candidate]]:
        listing = self._listing(query)
        if listing.pk not in self.judged:
            offers = summarize.candidates(self.booking, listing) if listing.found else []
            self.judged[listing.pk] = offers
        return listing, self.judged[listing.pk]

    def _present(self, options: list[Option]) -> None:
        change = self.change
        if listing := next(iter(self.listings.values()), None):
            for position, option in enumerate(options):
                option.listing, option.position = listing, position
            Option.objects.bulk_create(options)
            change.listing = listing
            change.save(update_fields=["listing"])
        change.advance_rescue(ways=())
        change.move_to(ChangeStatus.OFFERED)
        audit_decision(
            self.booking,
            "rescue",
            f"Offered {len(options)} ways to put the trip right",
            given={"problems": [problem.code for problem in TripSummary(self.booking).problems]},
            rule="What can be traveled, needs no approval and makes the appointment comes first.",
            verdict=[{"id": str(option.pk), "name": option.offer.name} for option in options],
        )
        if not options or all(
            option.remedy and option.remedy.leaves_a_problem for option in options
        ):
            stranded.call_the_desk(self.booking)
        if self.rescue.is_asked_for:
            watch.tell_remedies(self.booking)


def _has_too_few(trouble: Trouble, ways: Sequence[Way]) -> bool:
    """Of the ways that leave no problem and make the appointment."""
    sound = [way for way in ways if way.traveler == trouble.traveler and not any(way.drawbacks[:2])]
    return bool(trouble.ticket) and len(sound) < (
        watch.ENOUGH_REMEDIES if trouble.is_stranded else 1
    )


def _all_need_approval(trouble: Trouble, ways: Sequence[Way]) -> bool:
    theirs = (way for way in ways if way.traveler == trouble.traveler)
    return bool(trouble.ticket) and all(way.drawbacks[2] for way in theirs)


def _record_terms(pk: int, part_id: int, booking: Booking, quoted: cancellation.Quoted) -> None:
    change = booking.change
    if change is None or change.pk != pk or change.rescue is None:
        return
    has_none = cancellation.gives_up(change, booking.reservation(part_id), quoted)
    if has_none or isinstance(quoted, Done):
        terms = quoted.value if isinstance(quoted, Done) and not has_none else None
        change.failures = 0
        change.save(update_fields=["failures"])
        change.advance_rescue(terms=change.rescue.terms | {part_id: terms})
