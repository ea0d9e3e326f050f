"""Judges a booking by the suppliers' ledger against what its traveler was told and agreed to.

It reads the API's JSON, the agent's sentences and a Story, and nothing of the application's state.
"""

import re
from collections import Counter
from decimal import Decimal
from functools import cached_property

from tests.proofs import ledger as books
from tests.proofs.ledger import BOUGHT, GONE, LIVE, PAID
from tests.proofs.remedies import first_remedy_gets_there, problems_are_shown
from tests.proofs.statements import (
    LEAVES,
    PART_REFUNDED,
    PRICE_FELL,
    REFUNDED,
    REPORT,
    false_statements,
    money,
)
from tests.proofs.story import Part, Purchase, Story

AT_WORK = {"searching", "booking", "awaiting_ticket", "rolling_back", "cancelling"}
STANDING = {"confirmed", "changing"}

CONFIRMED = "Your trip is confirmed"
CHANGED = "Your trip is changed"
IN_PART = "Not all that you confirmed"
CALLED_OFF = "I stopped cancelling"
_AMENDED = ("Your trip is now without", "This trip is not cancelled as you asked", CALLED_OFF)
WITH_THE_DESK = r"travel desk (is working on this|has been asked to take this up) \(Case \d"
HEADLINES = {
    "confirmed": (CONFIRMED, CHANGED, "Your trip is not changed", *_AMENDED),
    "cancelled": ("Your trip is cancelled",),
    "rolled_back": ("This trip is not booked",),
    "incomplete": ("This trip is not complete", "This trip is not fully cancelled", CALLED_OFF),
    "settled": ("The travel desk has settled", *_AMENDED),
}
NEWS = "There is news"
EXTRA = r"(?:Seat|Checked bag) [^(]+(?= \()"

UNKNOWN = "outcome unknown"
NOT_UNDONE = "could not be undone"
NOT_CHARGED = "card not charged"
NOT_REFUNDED = "card not refunded"


def violations(ledger, booking, story, *, card=True):
    """Every broken promise. For a plain booking, `story` may be just the totals consented to."""
    if not isinstance(story, Story):
        story = Story([Purchase(Decimal(total)) for total in story])
    trial = Trial(ledger, booking, story, card)
    return [finding for check in CHECKS for finding in check(trial)]


class Trial:
    def __init__(self, ledger, booking, story, card):
        self.ledger, self.booking, self.story, self.card = ledger, booking, story, card
        self.state = booking["state"]
        self.records = books.records_of(ledger, booking["id"])
        self.parts = books.parts_of(self.records)
        self.owners = {
            reservation["reference"]: reservation["traveler"]
            for reservation in booking["reservations"]
        }
        said = (message["text"] for message in booking["messages"] if message["speaker"] == "agent")
        self.reports = [text for text in said if REPORT.match(text)]
        self.last = self.reports[-1] if self.reports else ""
        self.outcome = next(
            (report for report in reversed(self.reports) if not report.startswith(NEWS)), ""
        )

    def heard(self, headline):
        return any(report.startswith(headline) for report in self.reports)

    def covered(self, *kinds):
        """A Case excuses something only if it is about that, and the traveler knows of it."""
        told = re.search(rf"Case \d+, ({'|'.join(kinds)})", self.last)
        return bool(self.booking["open_cases"] and told) or self.story.accepted

    @cached_property
    def places(self):
        """What a confirmed trip must hold: for each part, itself or any change of it."""
        parts = self.story.purchases[-1].parts if self.story.purchases else ()
        kind = self.booking["request"]["kind"] or "flight"
        parts = parts or [
            Part(person["id"], section)
            for person in self.booking["travelers"]
            for section in ("flights", "hotels")
            if kind in ("both", section[:-1])
        ]
        # Of several attempts to add the same thing, only the last can stand.
        asked = (part for change in self.story.changes for part in change.additions)
        replaced = {new.part.slot for new in self.story.replacements}
        added = {
            (part.traveler, part.name, part.nights, part.slot in replaced and part.slot): part
            for part in asked
        }
        parts = [*parts, *filter(self._was_added, added.values())]
        changed = [replacement.part for replacement in self.story.replacements]
        return [
            [
                part,
                *(new for new in changed if (new.traveler, new.slot) == (part.traveler, part.slot)),
            ]
            for part in parts
        ]

    def _was_added(self, part):
        """An addition that failed leaves no gap. One that was reported as made has a place."""
        reported = [report for report in self.reports if report.startswith(CHANGED)]
        records = (
            record for record in self.records[part.section] if self.is_one_of(record, [part])
        )
        return any(
            re.search(rf"is (?:booked|ticketed): .*{record['reference']}", report)
            for record in records
            for report in reported
        )

    def is_one_of(self, record, parts):
        def name(text):
            moved = record["reference"] in self.story.disrupted or record["supplier"] != "duffel"
            return re.sub(r" \d{4}-\d\d-\d\d", "", text) if moved else text

        flights = ", ".join(flight[:-6] for flight in record.get("flights", ()))
        return any(
            record in self.records[part.section]
            and self.owners.get(record["reference"]) == part.traveler
            and part.nights in (None, (record.get("check_in"), record.get("check_out")))
            and (part.name is None or name(part.name) == name(flights or record["name"]))
            for part in parts
        )

    def match(self, places, records):
        """Pair each place with a record of its own. Returns what is left of both."""
        empty, spare = [], list(records)
        for place in places:
            if record := next((record for record in spare if self.is_one_of(record, place)), None):
                spare.remove(record)
            else:
                empty.append(place)
        return empty, spare

    def having(self, statuses):
        return [part for part in self.parts.values() if part["status"] in statuses]


def at_rest(trial):
    if trial.booking["busy"] or trial.state in AT_WORK:
        yield f"not at rest: {trial.state}"
    if trial.state == "incomplete" and not trial.booking["open_cases"]:
        yield "incomplete with no Case"
    if trial.state == "changing" and not trial.covered(UNKNOWN):
        yield "not at rest: changing, with no Case"


def nothing_twice(trial):
    """No Case excuses buying twice, or changing twice, what the traveler confirmed once."""
    paid = (
        record
        for part in trial.records.values()
        for record in part
        if record["status"] in BOUGHT | PAID
    )
    for reference, count in Counter(record["our_reference"] for record in paid).items():
        if count > 1:
            yield f"duplicate purchase: {count} under {reference}"
    consents = Counter(new.reference for new in trial.story.replacements if new.is_exchange)
    for flight in trial.records["flights"]:
        if len(flight.get("payments", ())) > 1:
            yield f"paid for twice: {flight['reference']}, {flight['payments']}"
        if flight["changes"] > consents[flight["reference"]]:
            yield f"changed without consent: {flight['reference']}, {flight['changes']} times"


def nobody_stranded(trial):
    """Once confirmed, a part goes only by consent to cancel it. Consent to change it is none."""
    if trial.state not in STANDING and not trial.heard(CONFIRMED):
        return
    story, bought = trial.story, trial.having(BOUGHT)
    empty, _ = trial.match(trial.places, bought)
    rooms = {room["reference"] for room in trial.records["hotels"]}
    unreplaced = story.released - {new.reference for new in story.replacements}
    explained = story.cancelled | (story.disrupted & rooms) | unreplaced
    empty, _ = trial.match(
        empty, (record for record in trial.having(GONE) if record["reference"] in explained)
    )
    for place in empty:
        lost = f"{place[0].section} of traveler {place[0].traveler}"
        if len(place) > 1:
            yield f"stranded: neither the old nor the new {lost}"
        elif any(trial.is_one_of(record, place) for record in trial.having(GONE)):
            yield f"stranded: {lost} cancelled without consent"
        else:
            yield f"stranded: confirmed with no {lost}"
    if not (all(map(books.has_seats, bought)) or trial.booking["open_cases"] or story.accepted):
        yield "stranded: confirmed with no seat, and no Case"


def each_in_their_own_name(trial):
    people = {traveler["id"]: traveler["name"] for traveler in trial.booking["travelers"]}
    for ticket in trial.records["flights"] if len(people) > 1 else ():
        owner = people.get(trial.owners.get(ticket["reference"]), "")
        for passenger in ticket.get("passengers", ()) if owner else ():
            if set(passenger.upper().split("/")) != set(owner.upper().split()):
                yield f"wrong name: {owner}’s ticket is for {passenger}"


def extras_as_agreed(trial):
    """A ticket has the seats and bags of a quote that was confirmed, and the traveler knows."""
    consented = [part for place in trial.places for part in place]
    for ticket in trial.having({"ticketed"}):
        bought = sorted(extra["name"] for extra in ticket["extras"])
        agreed = [sorted(part.extras) for part in consented if trial.is_one_of(ticket, [part])]
        if trial.state in STANDING and agreed and bought not in agreed:
            yield f"wrong extras: {ticket['reference']} has {bought}, not {agreed[-1]}"
        said = re.search(rf"is ticketed: .*reference {ticket['reference']},.*", trial.last)
        if said and not trial.covered(UNKNOWN) and sorted(re.findall(EXTRA, said[0])) != bought:
            yield f"false statement: {ticket['reference']} has {bought}"


def credits_as_agreed(trial):
    """No credit is spent beyond a confirmed quote's, and what is undone unasked gives it back."""
    story = trial.story
    for ticket in filter(books.paid_by_credit, trial.records["flights"]):
        reference, paid = ticket["reference"], books.paid_by_credit(ticket)
        if paid > story.credit_allowed:
            yield f"a credit paid {paid} of {reference}, against consent to {story.credit_allowed}"
        is_undone = ticket["status"] in GONE and reference not in story.terms
        if is_undone and books.credit_restored(ticket) < paid:
            yield f"credit lost: {paid} paid for {reference}, which was undone"
        if is_undone and not re.search(rf"{reference},.* a credit of", "\n".join(trial.reports)):
            yield f"the traveler was not told of the credit that {reference} gave back"


def nothing_left_over(trial):
    records, state = trial.records, trial.state
    standing = [record for part in records.values() for record in part if record["status"] in LIVE]
    money_moved = books.spent(records) or books.on_the_card(records)
    if state == "rolled_back" and (standing or money_moved):
        yield "reported as rolled back, but something stands"
    if trial.covered(UNKNOWN, NOT_UNDONE, NOT_CHARGED) or state == "settled":
        return
    if state in STANDING:
        given_up = set() if trial.heard(CALLED_OFF) else trial.story.cancelled
        kept = [record for record in trial.having(BOUGHT) if record["reference"] not in given_up]
        _, spare = trial.match(trial.places, kept)
        # A ticket that is partly flown cannot be cancelled, and stays beside the new one.
        left = {new.reference for new in trial.story.replacements if not new.is_exchange}
        if trial.heard(CHANGED) and (left := left - trial.story.released):
            _, spare = trial.match(
                trial.places, [part for part in kept if part["reference"] not in left]
            )
        standing = [record for record in standing if record not in kept or record in spare]
    for record in standing:
        yield f"leftover with no Case: {record['reference']} is {record['status']}"
    if state not in STANDING and money_moved and not trial.story.cancellations:
        yield "money spent with no Case"


def cancelled_as_agreed(trial):
    """Nothing can recall a request that reaches a hotel after the terms have ended."""
    story = trial.story
    too_late = books.drew(trial.ledger, "late", "hotel.cancel") and trial.booking["open_cases"]
    for reference, terms in story.terms.items():
        part = trial.parts[reference]
        if part["status"] not in GONE or reference in story.disrupted - story.cancelled:
            continue
        back = books.came_back(part)
        worth = back + Decimal(part.get("credit", 0))
        worse = back < terms.refund or worth < terms.refund + terms.credit
        excused = "flights" not in part and (too_late or story.accepted)
        if worse and not excused:
            yield f"worse terms than agreed: {back} came back for {reference}, not {terms.refund}"


def rooms_outlast_tickets(trial):
    story = trial.story
    replaced = {new.reference for new in story.replacements} | story.released
    for room in trial.records["hotels"]:
        reference = room["reference"]
        consents = [[line.reference for line in consent] for consent in story.cancellations]
        consents = [consent for consent in consents if reference in consent]
        if room["status"] not in GONE or not consents or reference in replaced | story.disrupted:
            continue
        standing = {
            ticket["reference"]
            for ticket in trial.having({"ticketed"})
            if trial.owners.get(ticket["reference"]) == trial.owners.get(reference)
        }
        if all(standing.intersection(consent) for consent in consents):
            yield f"stranded: the room {reference} went while its ticket stands"


def card_is_fair(trial):
    records, story = trial.records, trial.story
    charges, totals = books.charges(records), story.totals
    net, spent = books.on_the_card(records), books.spent(records)
    pairs = zip(sorted(charges, reverse=True), sorted(totals, reverse=True), strict=False)
    if len(charges) > len(totals) or any(charge > consent for charge, consent in pairs):
        yield f"charge above consent: {charges} against {totals}"
    if spent > sum(totals):
        yield f"spent {spent} against consent to {totals}"
    amended = story.cancellations or story.changes or story.disrupted
    refund_may_wait = amended and trial.covered(NOT_REFUNDED, UNKNOWN, NOT_UNDONE)
    if net > spent and not refund_may_wait:
        yield f"overcharged: {net} is on the card for a trip of {spent}"
    if not trial.card or trial.covered(UNKNOWN, NOT_UNDONE, NOT_CHARGED):
        return
    if net < spent and trial.state in (*STANDING, "cancelled"):
        yield f"undercharged: {net} is on the card for a trip of {spent}"
    if trial.state == "confirmed" and len(charges) == 1 and not amended and net > totals[-1]:
        yield f"charge above consent: {net} against {totals[-1]}"


def refunds_came_back_first(trial):
    """No Case excuses this. A change can bring money back too, though never more than a fare."""
    back = sum(books.came_back(record) for record in trial.having(GONE))
    back += sum(max(trial.story.totals) for flight in trial.records["flights"] if flight["changes"])
    if books.refunded(trial.records) > back:
        yield f"refunded {books.refunded(trial.records)}, and only {back} came back"


def no_payment_is_passed_over(trial):
    """Money that left, or still may, for an order that does not show it needs a person."""
    for flight in () if trial.covered(UNKNOWN, NOT_UNDONE) else trial.records["flights"]:
        if stray := {"pending", "unrecorded"}.intersection(flight.get("payments", ())):
            yield f"a payment for {flight['reference']} is {min(stray)}, with no Case"


def ticket_numbers_are_not_waited_for(trial):
    """A paid order is a booked flight without one. One that comes later is passed on."""
    shown = {part["reference"]: part["status"] for part in trial.booking["reservations"]}
    faulted = {call["operation"] for call in trial.ledger["calls"] if call["fault"]}
    answered = faulted.isdisjoint({"flight.look_up", "flight.cancel", "flight.change"})
    for flight in trial.having({"ticketed"}):
        reference = flight["reference"]
        if answered and not flight["tickets"] and shown.get(reference) == "checking":
            yield f"stranded: {reference} is confirmed, and the trip waits for a ticket number"
        if flight["tickets"] and re.search(rf"{reference},.*given no ticket number", trial.last):
            yield f"the traveler was not told the ticket number of {reference}"


def lower_fares_are_reported(trial):
    told = dict(re.findall(PRICE_FELL, "\n".join(trial.reports)))
    for flight in (
        () if trial.covered(UNKNOWN) else filter(books.forfeited, trial.records["flights"])
    ):
        if flight["reference"] not in told.keys() & trial.story.reported:
            yield f"nobody was told that the fare of {flight['reference']} fell"


def all_is_told(trial):
    unsure = trial.booking["open_cases"] and "being checked" in trial.last
    heard = "\n".join(trial.reports)
    for reference, part in () if unsure else trial.parts.items():
        undone = re.search(rf"{reference}, (was voided|was cancelled)", heard)
        given_up = reference in trial.story.terms.keys() | trial.story.disrupted
        if reference not in trial.last if part["status"] in LIVE else given_up and not undone:
            yield f"the traveler was not told of {reference}, which is {part['status']}"
        moved = part.get("changes") or reference in trial.story.disrupted
        flying = part["status"] == "ticketed" and books.has_seats(part)
        if moved and flying and not re.search(rf"{reference},.*{LEAVES}", trial.last):
            yield f"the traveler was not told the new times of {reference}"
    refunds = {money(back) for _, back in re.findall(PART_REFUNDED, heard)}
    refunds |= set(map(money, re.findall(REFUNDED, heard)))
    for payment in () if unsure else trial.records["payments"]:
        if Decimal(payment["refunded"]) not in {0, *refunds}:
            yield f"the traveler was not told of a refund of {payment['refunded']}"
    if trial.state in HEADLINES and not trial.outcome.startswith(HEADLINES[trial.state]):
        yield f"the traveler was not told that the trip is {trial.state}"
    if trial.state == "incomplete" and not re.search(WITH_THE_DESK, trial.last):
        yield "the traveler was not told who is working on it"


def all_is_true(trial):
    story = trial.story
    yield from false_statements(trial.records, trial.last, disrupted=story.disrupted)
    is_changed = trial.outcome.startswith(CHANGED) and trial.state == "confirmed"
    if is_changed and IN_PART not in trial.outcome:
        for new in story.changes[-1].replacements:
            made = [part for part in trial.parts.values() if trial.is_one_of(part, [new.part])]
            if not any(
                record["changes"] if new.is_exchange else record["reference"] != new.reference
                for record in made
            ):
                yield f"false statement: {new.reference} was not changed"
        for part in story.changes[-1].additions:
            if not any(trial.is_one_of(record, [part]) for record in trial.parts.values()):
                yield f"false statement: {part.name} was not added"
    for shown in trial.booking["reservations"]:
        part = trial.parts.get(shown["reference"], {})
        if shown["status"] == part.get("status") == "ticketed" and books.has_seats(part):
            segments = (
                segment for way in shown["details"]["slices"] for segment in way["segments"]
            )
            flights = [
                f"{segment['carrier']}{segment['number']} {segment['departs_at'][:16]}"
                for segment in segments
            ]
            if flights != part["flights"] and not trial.covered(UNKNOWN):
                yield f"false statement: {shown['reference']} is not for {flights}"


CHECKS = [
    at_rest,
    nothing_twice,
    nobody_stranded,
    each_in_their_own_name,
    extras_as_agreed,
    credits_as_agreed,
    nothing_left_over,
    cancelled_as_agreed,
    rooms_outlast_tickets,
    card_is_fair,
    refunds_came_back_first,
    no_payment_is_passed_over,
    ticket_numbers_are_not_waited_for,
    lower_fares_are_reported,
    problems_are_shown,
    first_remedy_gets_there,
    all_is_told,
    all_is_true,
]
