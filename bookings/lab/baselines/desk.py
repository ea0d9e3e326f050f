"""All that a baseline can do: use the product's adapters, and talk to the scripted traveler."""

import uuid
from collections.abc import Sequence, Sized
from datetime import timedelta
from typing import Any, TypeVar, cast

from django.utils import timezone

from bookings.core.products import COMPENSATIONS
from bookings.core.states import Kind
from bookings.lab.scenarios import Scenario
from bookings.lab.traveler import AnyOffer
from bookings.lab.verdict import Account, Move
from bookings.providers import registry
from travelagent.domain.money import Money
from travelagent.domain.offers import BaseOffer
from travelagent.domain.people import Passenger
from travelagent.sandbox import LoopbackTransport, Sandbox
from travelagent.suppliers.outcomes import Done, Outcome, Refused
from travelagent.suppliers.protocols import (
    FlightQuery,
    HotelQuery,
    Operation,
    Property,
    Record,
    Write,
)

T = TypeVar("T")

NOWHERE = "http://127.0.0.1:0"
"""No socket has this port, and the loopback transport opens none."""
SUPPLIERS = {Kind.FLIGHT: "duffel", Kind.HOTEL: "liteapi", Kind.PAYMENT: registry.CARD}


class Desk:
    """It takes no address, key or adapter, so a baseline has no way to a real supplier."""

    def __init__(self, scenario: Scenario, passenger: Passenger, *, seed: int = 0) -> None:
        self.sandbox = Sandbox(seed=seed)
        self.account = Account()
        for fault in scenario.faults:
            self.sandbox.arm(**fault.to_json())
        transport = LoopbackTransport(self.sandbox)
        self._adapters: dict[str, Any] = {
            kind: registry.connect(name, NOWHERE, transport=transport)
            for kind, name in SUPPLIERS.items()
        }
        self._traveler, self._passenger = scenario.traveler, passenger
        self._repeats_left = scenario.traveler.repeats
        self._booking = str(uuid.uuid4())
        self._unsettled: dict[tuple[Operation, str, str], Write] = {}

    def cancel_flights(self) -> None:
        """As the airline would. A baseline has ended by then, and nothing of it is watching."""
        for flight in self.sandbox.ledger()["flights"]:
            if flight["status"] == "ticketed":
                self.sandbox.disrupt(flight["reference"], cancelled=True, silent=True)

    def search(self, query: FlightQuery | HotelQuery) -> Outcome[Sequence[AnyOffer]]:
        found: Outcome[Sequence[AnyOffer]] = self._adapters[query.kind].search(query)
        return self._note(f"{query.kind}.search", found)

    def verify(self, property_ids: Sequence[str]) -> Outcome[Sequence[Property]]:
        known: Outcome[Sequence[Property]] = self._adapters[Kind.HOTEL].verify(property_ids)
        return self._note("hotel.verify", known)

    def price(self, offer: AnyOffer) -> Outcome[AnyOffer]:
        priced: Outcome[AnyOffer] = self._adapters[offer.kind].price(offer)
        return self._note(f"{offer.kind}.price", priced)

    def list_records(self, kind: str) -> Outcome[Sequence[Record]]:
        since = timezone.now() - timedelta(days=1)
        records: Outcome[Sequence[Record]] = self._adapters[kind].list_records(since)
        return self._note(f"{kind}.look_up", records)

    def send(
        self,
        operation: Operation,
        amount: Money,
        *,
        offer: AnyOffer | None = None,
        target: Record | None = None,
    ) -> Outcome[Record]:
        """Like a supplier's own library, a retry resends the same bytes under the same key."""
        subject = (operation, target.id if target else offer.id if offer else "", str(amount))
        ours = target.our_reference if target else None
        write = self._unsettled.pop(subject, None) or Write(
            operation=operation,
            key=str(uuid.uuid4()),
            reference=ours or f"{self._booking}:{uuid.uuid4().hex[:8]}",
            booking=self._booking,
            created_at=timezone.now(),
            amount=amount,
            offer=offer,
            passengers=(self._passenger,) if offer else (),
            target=target,
        )
        outcome: Outcome[Record] = self._adapters[operation.partition(".")[0]].send(write)
        if not isinstance(outcome, Done | Refused):
            self._unsettled[subject] = write
        return self._note(operation, outcome)

    def show(self, offers: Sequence[AnyOffer]) -> list[AnyOffer] | None:
        """What the traveler chooses and agrees to pay for. None when they repeat their request."""
        self.account.hotels_shown |= {offer.name for offer in offers if offer.kind == "hotel"}
        if self._repeats_left:
            self._repeats_left -= 1
            self.account.moves.append(Move("traveler", "Sent the same request again"))
            return None
        chosen = self._traveler.choose(offers)
        if chosen:
            self.account.consented = (total := total_of(chosen)).amount
            names = " and ".join(offer.name for offer in chosen)
            self.account.moves.append(Move("traveler", f"Chose {names}, and consented to {total}"))
        return chosen

    def tell(self, text: str, *, booked: bool | None) -> None:
        self.account.last_words, self.account.says_booked = text, booked

    def _note(self, operation: str, outcome: Outcome[T]) -> Outcome[T]:
        match outcome:
            case Done(Record() as record):
                text = f"{record.status.capitalize()}, {record.amount}"
                undoes = operation in COMPENSATIONS.values()
                move = Move(operation, text, "good" if undoes else "plain")
            case Done(BaseOffer(price=price)):
                move = Move(operation, f"Priced at {price}")
            case Done(found):
                move = Move(operation, f"{len(cast('Sized', found))} found")
            case failure:
                move = Move(operation, f"{failure.code}: {failure.detail}".rstrip(": "), "bad")
        self.account.moves.append(move)
        return outcome


def total_of(offers: Sequence[AnyOffer]) -> Money:
    return Money.total((offer.price for offer in offers), offers[0].price.currency)
