"""What a traveler can do with words that were not used: dismiss them, or pass them on."""

from collections.abc import Iterable
from uuid import UUID

from django.utils.translation import gettext as _

from bookings.cases.lifecycle import add_to_case, open_case
from bookings.conversation import route
from bookings.core.errors import ConflictError
from bookings.core.products import PRODUCTS
from bookings.core.states import CaseKind, State, StepStatus
from bookings.engine import access
from bookings.engine.unit_of_work import audit, locked_for
from bookings.messaging.replies import say
from bookings.models import Booking, Quote
from bookings.models.speech import DESK, Remark, remark_for
from bookings.providers import gateway, registry
from travelagent.accounts.models import User
from travelagent.assistant import phrases, questions
from travelagent.domain.trips import TripKind

MAX_REMARKS = 20


def pass_on(booking_id: UUID, *, by: User, words: str, to: str) -> Booking:
    """`to` is one of `recipients`."""
    with locked_for(by, booking_id) as booking:
        _require_listed(booking, by, words, booking.dialogue.unused)
        if to not in recipients(booking, words):
            refusal = _("No supplier can take that with this booking. Ask the travel desk.")
            raise ConflictError("cannot_pass_on", refusal)
        if len(booking.remarks) >= MAX_REMARKS:
            refusal = _("A trip can have %(limit)s requests. Ask for a person instead.")
            raise ConflictError("too_many_remarks", refusal % {"limit": MAX_REMARKS})
        _forget(booking, words)
        audit(booking, "remark.added", f"A request is for the {to}", actor=by, words=words, to=to)
        if to == DESK:
            _give_to_desk(booking, words)
        else:
            booking.remarks += (Remark(words=words, to=to),)
            say(booking, "passed_on", words=words, to=to)
    return booking


def dismiss(booking_id: UUID, *, by: User, words: str) -> Booking:
    """Also withdraws a request that is still waiting for its booking."""
    with locked_for(by, booking_id) as booking:
        waiting = [remark.words for remark in booking.remarks if can_withdraw(booking, remark)]
        _require_listed(booking, by, words, [*booking.dialogue.unused, *waiting])
        _forget(booking, words)
        audit(booking, "remark.dismissed", "Words were dismissed", actor=by, words=words)
    return booking


def recipients(booking: Booking, words: str) -> list[str]:
    """The kinds of product whose booking can still carry the words, and the travel desk.

    The desk comes last, unless the words are about a flight.
    """
    kinds = [
        kind
        for kind, product in PRODUCTS.items()
        if route.can_plan(booking)
        and product.is_wanted(booking.request)
        and any(
            _takes(booking, supplier, remark_for(kind, booking.remarks, words))
            for supplier in registry.switched_on(kind)
        )
    ]
    if phrases.kind_named(words) is TripKind.FLIGHT or questions.concerns_flying(words):
        return sorted([DESK, *kinds], key=lambda to: to != DESK and PRODUCTS[to].is_lodging)
    return [*kinds, DESK]


def can_withdraw(booking: Booking, remark: Remark) -> bool:
    return remark.to != DESK and route.can_plan(booking)


def was_sent(booking: Booking, remark: Remark) -> bool:
    """Whether a supplier holds it, with a reservation that stands."""
    return any(
        step.status == StepStatus.DONE and remark.words in step.write.remark
        for reservation in booking.all_reservations()
        if reservation.is_live
        for step in reservation.attempts
    )


def hand_over_the_rest(booking: Booking, quote: Quote) -> None:
    """On consent: a request that this quote's purchases cannot carry goes to the desk instead."""
    for remark in [remark for remark in booking.remarks if remark.to != DESK]:
        suppliers = {line.offer.supplier for line in quote.lines if line.offer.kind == remark.to}
        text = remark_for(remark.to, booking.remarks)
        if suppliers:
            is_carried = all(_takes(booking, supplier, text) for supplier in suppliers)
        else:
            is_carried = was_sent(booking, remark)
        if not is_carried:
            _forget(booking, remark.words)
            _give_to_desk(booking, remark.words, instead=True)


def _takes(booking: Booking, supplier: str, text: str) -> bool:
    """In a party, only a person can find out whose ticket or room the words are about."""
    return len(booking.party) == 1 and gateway.supplier(supplier).capabilities.takes_remark(text)


def _give_to_desk(booking: Booking, words: str, *, instead: bool = False) -> None:
    case = next((case for case in booking.open_cases if case.kind == CaseKind.REMARK), None)
    if case:
        add_to_case(case, f"They also ask: “{words}”")
    else:
        case = open_case(booking, CaseKind.REMARK, note=words)
    booking.remarks += (Remark(words=words, to=DESK),)
    say(booking, "passed_on", words=words, case=case, instead=instead)


def _require_listed(booking: Booking, user: User, words: str, listed: Iterable[str]) -> None:
    access.require(access.may_act(user, booking))
    if booking.state == State.CLOSED:
        raise ConflictError("closed", _("This trip is closed. Start a new one."))
    if booking.has_unread_messages:
        raise ConflictError("busy", _("Your earlier messages are still being read."))
    if words not in listed:
        refusal = _("Those words are no longer waiting: they were dismissed or passed on.")
        raise ConflictError("not_unused", refusal)


def _forget(booking: Booking, words: str) -> None:
    unused = tuple(other for other in booking.dialogue.unused if other != words)
    booking.dialogue = booking.dialogue.replace(unused=unused)
    booking.remarks = tuple(remark for remark in booking.remarks if remark.words != words)
