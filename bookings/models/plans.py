"""The whole trips that are on offer."""

from django.db import models

from bookings.models.booking import Booking
from bookings.models.fields import ValueField
from bookings.models.shopping import Listing
from policy.engine import Verdict
from travelagent import planner
from travelagent.domain.layovers import AirportNight, airport_nights
from travelagent.domain.money import Money
from travelagent.domain.offers import Offer
from travelagent.domain.value import Value


class PlanPart(Value):
    offer: Offer
    """Without the supplier's payload, since the matching Option is what gets bought."""
    slot: str
    buyers: int
    """How many of the party need it. None does, if an earlier attempt left it booked for all."""

    @property
    def cost(self) -> Money:
        return self.offer.price * self.buyers


class Plan(models.Model):
    """It can be chosen while each of its offers is an option on screen."""

    booking = models.ForeignKey(Booking, models.CASCADE, related_name="plans")
    listing = models.ForeignKey(
        Listing,
        models.CASCADE,
        related_name="+",
        help_text="One of those that it was made from, with which it is erased.",
    )
    cheapest = models.BooleanField()
    convenient = models.BooleanField()
    layout: ValueField[planner.Plan] = ValueField(planner.Plan)
    parts: ValueField[tuple[PlanPart, ...]] = ValueField(tuple[PlanPart, ...])
    verdict: ValueField[Verdict] = ValueField(Verdict)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(cheapest=True) | models.Q(convenient=True),
                name="plan_is_best_at_something",
            )
        ]

    def __str__(self) -> str:
        return f"The {self.label} plan"

    @property
    def label(self) -> str:
        merits = {"cheapest": self.cheapest, "most convenient": self.convenient}
        return " and ".join(name for name, has in merits.items() if has)

    @property
    def total(self) -> Money:
        """What its quote would come to."""
        return Money.total((part.cost for part in self.parts), self.layout.cost.currency)

    @property
    def airport_nights(self) -> list[AirportNight]:
        journeys = (journey for part in self.parts for journey in part.offer.journeys)
        return [night for journey in journeys for night in airport_nights(journey)]

    @property
    def due_at_hotels(self) -> list[Money]:
        """Fees paid at the hotels, which the total leaves out, summed for each currency."""
        sums: dict[str, Money] = {}
        for part in self.parts:
            for fee in part.offer.due_on_site:
                sums[fee.currency] = sums.get(fee.currency, fee * 0) + fee * part.buyers
        return [total for total in sums.values() if total]
