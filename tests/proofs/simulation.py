"""Seeded schedules of many things going wrong at once. The same seed gives the same run.

Workers are played one move at a time (claim, call, record), so that they race, stall and die.
"""

import random
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from django.core.cache import cache
from django.utils import timezone

from bookings import worker
from bookings.core.errors import BookingError
from bookings.core.states import State
from bookings.models import Booking, Case, Message, Step
from bookings.operations import reconciliation
from bookings.providers import registry
from bookings.services import book, desk
from tests.proofs import ledger, person, statements
from tests.proofs.amendments import CONFIRMED, STRANDED, Confirmed
from tests.proofs.enumeration import outcomes_of
from tests.proofs.orders import (
    CREDIT_ORDERS,
    EXTRAS_ORDERS,
    GDS_ORDERS,
    ORDERS,
    PARTY_ORDERS,
    confirm,
    disrupted_flights,
    verdict,
)
from tests.proofs.second_thoughts import SecondThoughts

OPERATIONS = [
    *["flight.hold", "flight.ticket", "hotel.book", "flight.cancel"] * 3,
    *["payment.authorize", "payment.capture", "payment.release", "hotel.cancel"] * 2,
    *["flight.price", "hotel.price", "flight.cancel_quote", "flight.search", "hotel.search"],
    *["flight.look_up", "hotel.look_up", "payment.look_up"],
]
ONCE_CONFIRMED = [
    *["flight.change", "flight.cancel", "hotel.cancel", "payment.refund"] * 4,
    *["hotel.book", "flight.look_up", "payment.capture", "flight.change_quote"] * 2,
    *["payment.authorize", "payment.release", "flight.cancel_quote", "flight.change_search"],
    *["hotel.price", "hotel.search", "hotel.look_up", "payment.look_up"],
    *["flight.search", "flight.price", "flight.hold", "flight.ticket", "flight.accept"],
]
IN_A_GDS = ["flight.look_up", "flight.look_up", "flight.workbench", "supplier.sign_in"]
WITH_EXTRAS = ["flight.extras", "flight.extras", "flight.price"]
ALL_ORDERS = [
    *ORDERS,
    *GDS_ORDERS,
    *PARTY_ORDERS,
    *CONFIRMED,
    *EXTRAS_ORDERS,
    EXTRAS_ORDERS[0].for_two(),
    *CREDIT_ORDERS,
    *STRANDED,
]
STORMY_MOVES = 40
JUMPS = [-20, 5, 200, 400, 1900, 6 * 3600]
LONG_JUMPS = [2 * 86400] * 3
"""Past the void window."""
NOT_CALLED = object()


def order_for(seed):
    return ALL_ORDERS[seed % len(ALL_ORDERS)]


@dataclass
class Worker:
    claim: worker.Claim
    result: object = NOT_CALLED


class Simulation:
    def __init__(self, world, trips, seed):
        self.world, self.random = world, random.Random(seed)
        self.order = order_for(seed)
        # Now and then a colleague books from the same cached search.
        self.trips = trips if self.random.random() < 0.15 else trips[:1]
        self.running, self.stalled = [], []
        self.findings, self.accepted = [], set()
        self.afterwards = SecondThoughts(world, self.random)
        self.is_booked = isinstance(self.order, Confirmed)
        self.last_message = Message.objects.latest("pk").pk

    def run(self):
        for trip in self.trips:
            self.order.consent(trip)
            if self.order.takes_first_remedy:
                self.afterwards.first_remedy_quote = trip.row.quote
        for _ in range(self.random.randint(1, 4)):
            self.arm()
        moves = {
            self.work: 76,
            self.deliver_twice: 4,
            self.crash: 3,
            self.stall: 3,
            self.wake_stalled: 3,
            self.jump_clock: 2,
            self.arm: 4,
            self.lose_cache: 1,
            self.traveler_stops: 1,
            self.traveler_goes_on: 3,
            self.desk_acts: 3,
            self.traveler_amends: 2,
            self.supplier_disrupts: 2,
        }
        length = STORMY_MOVES * (2 if self.is_booked or self.order.party else 1)
        for move in self.random.choices(list(moves), list(moves.values()), k=length):
            move()
        self.calm_down()
        return [*self.findings, *self.verdicts()]

    def verdicts(self):
        rooms = self.afterwards.rooms_cancelled
        return [
            finding
            for trip in self.trips
            for finding in verdict(
                trip,
                accepted=trip.id in self.accepted,
                rooms_cancelled=rooms,
                took_first_remedy=self.afterwards.took_first_remedy(trip),
            )
        ]

    def reach(self):
        """What the seed got as far as sending, of all that only a party or an amendment sends."""
        reached = Counter()
        for step in Step.objects.select_related("reservation__booking"):
            part = step.reservation
            if step.operation in ("flight.change", "flight.accept", "payment.refund"):
                reached[step.operation] += 1
            elif part.replaces_id and step.operation == "hotel.book":
                reached["hotel.book, in a change"] += 1
            elif part.amends and step.operation in ("hotel.book", "flight.ticket"):
                reached[f"{step.operation}, on a booked trip"] += 1
            elif part.agreed and step.operation.endswith(".cancel"):
                reached[f"{step.operation}, by consent"] += 1
            elif part.traveler_id not in (None, part.booking.traveler_id) and not self.is_booked:
                reached["writes for a companion"] += 1
        reached["first remedies taken"] = sum(map(self.afterwards.took_first_remedy, self.trips))
        return reached + self.afterwards.done

    def calm_down(self):
        self.world.sandbox.clear_faults()
        if self.random.random() < 0.5:
            self.world.run()  # Those still stalled come back only after everything is over.
            # What was said meanwhile may have been overtaken, so only the last report is judged.
            self.last_message = Message.objects.latest("pk").pk
        self.running += self.stalled
        while self.running:
            self.step(self.running[0])
        self.world.wait(hours=7)
        self.world.wait_for_tickets()
        if self.order.is_gds:
            # A room that its hotel has cancelled is found only by the reconciliation below.
            unread = self.afterwards.rooms_cancelled or self.afterwards.fare_fell
            self.findings += [] if unread else self.verdicts()
        if person.settle_lost_orders(self.world):
            self.world.wait(hours=1)
            self.world.wait_for_tickets()
        if self.afterwards.awaits_a_poll:
            self.world.wait(days=1)
        # A day's reconciliation leaves a busy booking alone, so it may find only one thing in it.
        for supplier in [*registry.in_use()] * max(len(self.afterwards.rooms_cancelled), 1):
            assert reconciliation.reconcile(supplier)
            self.world.run()
        if self.world.worker_raised:
            self.findings.append("the worker raised")
        for case in Case.objects.filter(closed_at=None):
            if not person.needs_a_person(case):
                self.findings.append(f"needless Case: {case.summary}")

    def work(self):
        if self.running:
            self.step(self.random.choice(self.running))
            return
        trip = self.random.choice(self.trips)
        if self.is_booked and not trip.row.busy and self.random.random() < 0.8:
            troubled = trip.row.cases.filter(closed_at=None).exists() and self.random.random() < 0.5
            if troubled:
                self.desk_acts()
            else:
                self.afterwards.go_on(trip)
        soon = Booking.objects.filter(next_run_at__lt=timezone.now() + timedelta(hours=1))
        for due, booking_id in soon.order_by("next_run_at", "traveler").values_list(
            "next_run_at", "pk"
        )[:1]:
            self.world.clock.move_to(max(due, timezone.now()))
            self.deliver(booking_id)

    def step(self, each):
        if each.result is NOT_CALLED:
            each.result = each.claim.job.call()
            return
        self.running.remove(each)
        if claim := worker.record(each.claim, each.result):
            self.running.append(Worker(claim))
        self.hear()

    def deliver(self, booking_id):
        if claim := worker.claim(booking_id):
            self.running.append(Worker(claim))
        self.hear()

    def hear(self):
        """Judge each report as it is made. Of one that admits to doubt, only what is final."""
        new = Message.objects.filter(pk__gt=self.last_message)
        for pk, booking_id, text in new.values_list("pk", "booking", "text"):
            self.last_message = pk
            if statements.REPORT.match(text):
                books = self.world.sandbox.ledger()
                disrupted = disrupted_flights(self.world.sandbox) | self.afterwards.rooms_cancelled
                # A report is true of the records as they were last read.
                unread = disrupted or ledger.drew(books, "late", "flight.change", "payment.refund")
                unread = unread or (self.is_booked and ledger.drew(books, "segment_status"))
                unread = unread or self.afterwards.fare_fell
                self.findings += statements.false_statements(
                    ledger.records_of(books, str(booking_id)),
                    text,
                    final_only=bool(unread or statements.HEDGE.search(text)),
                    disrupted=disrupted,
                )

    def deliver_twice(self):
        self.deliver(self.random.choice(self.trips).id)

    def crash(self):
        if self.running:
            self.running.remove(self.random.choice(self.running))

    def stall(self):
        if self.running:
            self.stalled.append(self.running.pop())

    def wake_stalled(self):
        if self.stalled:
            self.running.append(self.stalled.pop(0))

    def jump_clock(self):
        self.world.clock.shift(self.random.choice(JUMPS + LONG_JUMPS * self.is_booked))

    def arm(self):
        usual = ONCE_CONFIRMED if self.is_booked else OPERATIONS
        special = IN_A_GDS * self.order.is_gds + WITH_EXTRAS * self.order.extras
        operation = self.random.choice(usual + special)
        faults = outcomes_of(operation, self.order)
        if operation == "flight.ticket":
            faults.append((operation, "short_void_window", {"seconds": 5}))
        if self.is_booked and operation.endswith(("cancel", "refund", "capture")):
            faults += [(operation, "refuse", {})] * 3  # So that the desk has something to act on.
        if operation.endswith("search"):
            faults.append((operation, "no_results", {}))
        _, fault, options = self.random.choice(faults)
        self.world.arm(operation, fault, self.random.choice([1, 1, 1, 2, 3, 20]), **options)

    def lose_cache(self):
        cache.clear()

    def traveler_stops(self):
        trip = self.random.choice(self.trips)
        with suppress(BookingError):
            book.send_message(trip.id, by=self.world.people[trip.role], text="stop")

    def traveler_amends(self):
        """Whether or not the agent is busy, or a poll has the lease."""
        self.afterwards.go_on(self.random.choice(self.trips))

    def supplier_disrupts(self):
        self.afterwards.disrupt(self.random.choice(self.trips))

    def traveler_goes_on(self):
        """Picks whatever alternatives there are, or clicks Confirm again."""
        trip = self.random.choice(self.trips)
        booking = trip.row
        options = booking.shown_options()
        self.random.shuffle(options)
        picks = {option.offer.kind: str(option.pk) for option in options}
        with suppress(BookingError):
            if picks and booking.state != State.QUOTED:
                by = self.world.people[trip.role]
                book.select_options(booking.pk, by=by, options=picks.values())
            if trip.row.quote:
                confirm(trip)

    def desk_acts(self):
        trip = self.random.choice(self.trips)
        cases = list(trip.row.cases.filter(closed_at=None).order_by("pk"))
        if not cases:
            return
        case = self.random.choice(cases)
        action = self.random.choice(desk.ACTIONS[case.kind])
        if action is desk.Action.NOTHING_EXISTS and person.is_lost_in_a_gds(case):
            # Nothing can check this against a GDS, so the guarantee rests on its being true.
            if not self.world.sandbox._late.all():
                with suppress(BookingError):
                    person.look_at_a_terminal(self.world, case)
            return
        if action is desk.Action.NOTHING_EXISTS and person.is_lost_payment(case):
            with suppress(BookingError):
                person.ask_duffels_support(self.world, case)
            return
        records = ledger.records_of(self.world.sandbox.ledger(), trip.id).values()
        text = self.random.choice(
            ["NOSUCH", *(record["reference"] for part in records for record in part)]
        )
        with suppress(BookingError):
            desk.act(case.pk, action, by=self.world.people["travel_manager"], text=text)
            self.afterwards.done[f"desk: {action}"] += self.is_booked
            if action is desk.Action.ACCEPT and case.reservation_id:
                self.accepted.add(trip.id)
            elif action is desk.Action.ACCEPT and case.kind == "stranded":
                # The remedy failed and the desk was called, so it is not the last that was done.
                self.afterwards.first_remedy_quote = None
