"""The product's side: the scripted traveler calls the real services, and reads the audit."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any
from uuid import UUID

from audit.models import Event
from bookings.core.states import CaseKind, Kind, State
from bookings.lab.traveler import Traveler
from bookings.lab.verdict import Account, Move, Tone
from bookings.models import Booking, Message, Option
from bookings.services import book

MAX_QUOTES = 3

# Events other than nodes that are worth a line, and what to call them.
_LABELS = {
    "message.received": "traveler",
    "consent.given": "traveler",
    "write.settled": "saga",
    "write.in_doubt": "saga",
    "write.looked_up": "look-up",
    "case.opened": "case",
}
_ROUTINE = ("node.route", "node.collect", "node.summarize", "node.reply")


def travel(booking_id: UUID, request: str, traveler: Traveler, settle: Callable[[], None]) -> None:
    """Take an opened booking to its first outcome. `settle` returns once it is no longer busy."""

    def settled() -> Booking:
        settle()
        return Booking.objects.get(pk=booking_id)

    booking = settled()
    user = booking.traveler
    for _ in range(traveler.repeats):
        book.send_message(booking_id, by=user, text=request)
        booking = settled()
    options = booking.shown_options()
    chosen = traveler.choose([option.offer for option in options])
    if len(chosen) < 2:
        return
    ids = [str(option.pk) for option in options if option.offer in chosen]
    book.select_options(booking_id, by=user, options=ids)
    booking = settled()  # The flight may call for other nights, which are then searched for.
    for _ in range(MAX_QUOTES):
        if booking.state != State.QUOTED or booking.quote is None:
            return
        digest = booking.quote.digest
        book.confirm_quote(booking_id, by=user, digest=digest)
        booking = settled()
        if booking.state == State.AWAITING_APPROVAL and user.manager:
            book.decide_approval(booking_id, by=user.manager, digest=digest, decision="approve")
            booking = settled()


def ticket_of(booking_id: UUID) -> str | None:
    parts = Booking.objects.get(pk=booking_id).trip_parts()
    tickets = (part.record for part in parts if part.kind == Kind.FLIGHT and part.is_secured)
    return next((ticket.reference for ticket in tickets if ticket), None)


def take_first_remedy(booking_id: UUID, settle: Callable[[], None]) -> None:
    booking = Booking.objects.get(pk=booking_id)
    for remedy in booking.shown_options()[:1]:
        quote = book.select_options(booking_id, by=booking.traveler, options=[str(remedy.pk)]).quote
        assert quote is not None
        book.confirm_quote(booking_id, by=booking.traveler, digest=quote.digest)
        settle()


def account_of(booking: Booking) -> Account:
    events = Event.objects.filter(chain=booking.chain).exclude(type__in=_ROUTINE)
    hotels = Option.objects.filter(listing__booking=booking, listing__kind=Kind.HOTEL)
    said = booking.messages.filter(speaker=Message.Speaker.AGENT).last()
    totals = consented(booking)
    changes = booking.quotes.filter(consent__isnull=False, amendment__isnull=False).count()
    return Account(
        moves=[move for event in events if (move := _move(event))],
        hotels_shown={hotel.offer.name for hotel in hotels},
        consented=sum(totals[-1 - changes :], Decimal(0)),
        changes=changes,
        last_words=said.text if said else "",
        says_booked=booking.messages.filter(topic=State.CONFIRMED).exists(),
        cases=booking.cases.exclude(kind=CaseKind.MISMATCH, closed_at__isnull=False).count(),
    )


def consented(booking: Booking) -> list[Decimal]:
    """The total of each quote that the traveler confirmed, oldest first."""
    quotes = booking.quotes.filter(consent__isnull=False).order_by("pk")
    return [quote.total.amount for quote in quotes]


def _move(event: Event) -> Move | None:
    kind, _, node = event.type.partition(".")
    label = node if kind == "node" else _LABELS.get(event.type)
    payload = event.payload or {}
    if payload.get("topic") == "next_move":
        return Move("reply", payload["summary"], "warn")  # The words changed nothing.
    if label is None or not payload:
        return None
    tone = _tone(event.type, payload)
    return Move("undo" if tone == "good" else label, payload["summary"], tone)


def _tone(event: str, payload: dict[str, Any]) -> Tone:
    match event, payload:
        case "write.settled", {"status": "done", "compensation": compensation}:
            return "good" if compensation else "plain"
        case "write.settled" | "write.in_doubt", _:
            return "bad"
        case (
            ("node.handle_error" | "write.looked_up" | "case.opened", _)
            | ("node.verify_gate", {"verdict": {"rejected": [_, *_]}})
            | ("node.price_check", {"verdict": [_, *_]})
            | ("node.search", {"verdict": {"source": "cache"}})
        ):
            return "warn"
    return "plain"
