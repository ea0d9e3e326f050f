"""The travelers' airline credits, beside the fares and the quote that they could pay for."""

from dataclasses import dataclass
from functools import cached_property

from bookings.models import AirlineCredit, Booking
from bookings.quotes import airline_credits
from travelagent.domain.money import Money
from travelagent.domain.offers import AnyOffer


@dataclass
class CreditsPanel:
    booking: Booking

    @cached_property
    def _wallet(self) -> airline_credits.Wallet:
        return airline_credits.Wallet(self.booking)

    def spendable_on(self, offer: AnyOffer) -> AirlineCredit | None:
        alike = self._wallet.with_issuer_of(offer)
        return next((credit for credit in alike if airline_credits.can_pay(credit, offer)), None)

    @property
    def paid(self) -> Money | None:
        """What credits pay of the quote."""
        lines = self.booking.quote.lines if self.booking.quote else ()
        shares = [line.offer.paid_by_credit for line in lines if line.offer.credit]
        return Money.total(shares, shares[0].currency) if shares else None

    @property
    def on_offer(self) -> list[AirlineCredit]:
        lines = self.booking.quote.lines if self.booking.quote else ()
        found = (credit for line in lines for credit in self._wallet.spendable_on(line))
        return list(dict.fromkeys(found))
