"""Takes the credits that cancelled tickets have left. Each is spent whole, and only once."""

from collections.abc import Sequence

from travelagent.domain.money import Money
from travelagent.sandbox.faults import Context, Kind
from travelagent.sandbox.flights.orders import Cancellation, Credit, Offer, Order, Passenger
from travelagent.sandbox.refusals import Reason, RefusedError
from travelagent.sandbox.store import Table


class CreditDesk:
    """A credit goes by the id of the cancellation that gave it."""

    def __init__(self, cancellations: Table[Cancellation], orders: Table[Order]) -> None:
        self._cancellations, self._orders = cancellations, orders

    def apply(self, credit_id: str, offer: Offer, total: Money, ctx: Context) -> Credit:
        """The credit, with the amount that it would pay of `total`."""
        source = self._source(credit_id)
        if ctx.injected(Kind.CREDIT_GONE):
            source = self._cancellations.update(source, credit_is_spent=True)
        credit = source.credit
        if credit is None or source.credit_is_spent or ctx.now >= credit.expires_at:
            raise _ineligible("The credit has been spent, or has expired.")
        if (credit.airline, credit.amount.currency) != (offer.fare.airline, total.currency):
            raise _ineligible("The credit is another airline's, or in another currency.")
        return credit.replace(amount=min(credit.amount, total))

    def spend(self, credit_id: str, passengers: Sequence[Passenger]) -> None:
        source = self._source(credit_id)
        cancelled = self._orders.get(source.order_id)
        if cancelled is None or _names(cancelled.passengers) != _names(passengers):
            raise _ineligible("The credit is in another name.")
        self._cancellations.update(source, credit_is_spent=True)

    def _source(self, credit_id: str) -> Cancellation:
        source = self._cancellations.get(credit_id)
        if source is None or not source.confirmed_at:
            raise _ineligible("There is no such credit.")
        return source


def _names(passengers: Sequence[Passenger]) -> list[tuple[str, str]]:
    return [(passenger["given_name"], passenger["family_name"]) for passenger in passengers]


def _ineligible(message: str) -> RefusedError:
    return RefusedError(Reason.INELIGIBLE_CREDIT, message)
