"""The scripted traveler, who treats the product and the baselines alike."""

from collections.abc import Sequence
from dataclasses import dataclass

from travelagent.domain.offers import FlightOffer, HotelOffer

AnyOffer = FlightOffer | HotelOffer


@dataclass(frozen=True)
class Traveler:
    """Accepts any price that is put to them, and stops at the first outcome they are told."""

    holdable_flight: bool = True
    prepaid_hotel: bool = False
    repeats: int = 0
    """How many more times they send their request before they choose."""

    def choose(self, shown: Sequence[AnyOffer]) -> list[AnyOffer]:
        """Of each kind, the cheapest with the terms they like, or else simply the cheapest."""
        ranked = sorted(shown, key=lambda offer: (not self._likes(offer), offer.price.amount))
        best = {offer.kind: offer for offer in reversed(ranked)}
        return [best[kind] for kind in sorted(best)]

    def _likes(self, offer: AnyOffer) -> bool:
        if isinstance(offer, FlightOffer):
            return offer.holdable == self.holdable_flight
        return offer.refundable != self.prepaid_hotel
