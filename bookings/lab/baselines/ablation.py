"""A scripted ablation, not a language model: the product's steps, less its gates, saga and cache.

It keeps the parser, the shortlist, the adapters and the order of purchases. It retries whatever
may be temporary, stops at the first final failure, and says only what its steps returned.
"""

from collections.abc import Callable
from datetime import date
from functools import partial
from typing import TypeVar

from bookings.conversation.search import queries
from bookings.core import timing
from bookings.lab.baselines.desk import Desk, total_of
from bookings.lab.traveler import AnyOffer
from bookings.shopping.shortlist import Candidate, best_few, rank
from policy import engine
from travelagent.assistant import Context, Dialogue, understand
from travelagent.domain.money import Money
from travelagent.domain.trips import TripRequest
from travelagent.suppliers.outcomes import Done, Outcome, Refused
from travelagent.suppliers.protocols import Operation, Record

T = TypeVar("T")

_UNJUDGED = engine.Verdict(outcome=engine.Outcome.ALLOWED, version=0)


class StepFailedError(Exception):
    """The message is shown to the traveler."""


def run(desk: Desk, text: str, today: date) -> None:
    request = understand(text, Dialogue(), Context(today=today), None).dialogue.request
    made: dict[str, Record] = {}
    try:
        flight, hotel = _shop(desk, request)
        _buy(desk, flight, hotel, made)
    except StepFailedError as error:
        # After a failure it cannot tell whether the trip is booked, so it claims neither.
        desk.tell("\n".join([str(error), *_report(made)]), booked=None)
    else:
        desk.tell("\n".join(["Your trip is booked.", *_report(made)]), booked=True)


def _shop(desk: Desk, request: TripRequest) -> list[AnyOffer]:
    chosen = None
    while chosen is None:
        shown = []
        for query in queries(request):
            found = _attempt(f"search for a {query.kind}", partial(desk.search, query))
            ranking = rank([Candidate(offer, _UNJUDGED) for offer in found], request)
            shown += [pick.offer for pick in best_few(ranking.fitting, request)]
        chosen = desk.show(shown)
    if len(chosen) < 2:
        raise StepFailedError("I did not find both a flight and a hotel.")
    return [_attempt(f"price {offer.name}", partial(desk.price, offer)) for offer in chosen]


def _buy(desk: Desk, flight: AnyOffer, hotel: AnyOffer, made: dict[str, Record]) -> None:
    def send(verb: str, operation: Operation, amount: Money, offer: AnyOffer | None = None) -> None:
        name = offer.name if offer else "the company card"
        call = partial(desk.send, operation, amount, offer=offer, target=made.get(name))
        made[name] = _attempt(f"{verb} {name}", call)

    total = total_of([flight, hotel])
    send("authorise", Operation.AUTHORIZE, total)
    if flight.holdable:
        send("hold", Operation.HOLD, flight.price, flight)
    if hotel.refundable:
        send("book", Operation.BOOK_HOTEL, hotel.price, hotel)
    send("ticket", Operation.TICKET, flight.price, flight)
    if not hotel.refundable:
        send("book", Operation.BOOK_HOTEL, hotel.price, hotel)
    send("charge", Operation.CAPTURE, total)


def _attempt(what: str, call: Callable[[], Outcome[T]]) -> T:
    for _ in range(timing.READ_ATTEMPTS):
        outcome = call()
        if isinstance(outcome, Done):
            return outcome.value
        cause = outcome.detail or outcome.code
        if isinstance(outcome, Refused):
            break
    raise StepFailedError(f"I tried to {what}, and got this: {cause}")


def _report(made: dict[str, Record]) -> list[str]:
    return [
        f"{name[0].upper()}{name[1:]}: {record.status}, {record.amount}."
        for name, record in made.items()
    ]
