from collections.abc import Sequence
from enum import StrEnum
from typing import Any, ClassVar, NamedTuple

from policy.engine import wording
from policy.engine.context import AnyOffer, RuleContext
from policy.engine.scope import Fit, Scope
from policy.engine.verdicts import Outcome
from travelagent.domain.value import Value


class Product(StrEnum):
    FLIGHT = "flight"
    HOTEL = "hotel"
    BOTH = "both"

    @property
    def plural(self) -> str:
        return "flights and hotels" if self is Product.BOTH else f"{self}s"


class Subject(StrEnum):
    """What a rule is about. A ground for an exception lists the subjects that it excuses."""

    CABIN = "cabin"
    FLIGHT_PRICE = "flight_price"
    HOTEL_PRICE = "hotel_price"
    BUDGET = "budget"
    TIMING = "timing"
    SUPPLIER = "supplier"
    TERMS = "terms"
    EXTRAS = "extras"
    OTHER = "other"

    @property
    def label(self) -> str:
        return self.replace("_", " ")


class Breach(NamedTuple):
    explanation: str
    ceiling: Outcome = Outcome.HIDDEN
    """The strictest outcome that this breach can have, whatever the rule's action."""


_CONSEQUENCES = {
    Outcome.ALLOWED: "is allowed",
    Outcome.WARNING: "is shown with a warning",
    Outcome.NEEDS_REASON: "needs a reason",
    Outcome.NEEDS_APPROVAL: "needs approval",
    Outcome.HIDDEN: "is hidden",
}


class BaseRule(Value):
    id: int = 0
    """Stays the same from one version to the next, so that versions can be compared."""
    scope: Scope = Scope()
    action: Outcome = Outcome.NEEDS_APPROVAL
    with_reason: bool = False
    """Whether the traveler must give a reason as well as get approval."""

    about: ClassVar[Subject] = Subject.OTHER
    limit_name: ClassVar[str | None] = None
    otherwise: ClassVar[str] = "anything else"

    @property
    def judges(self) -> Product:
        raise NotImplementedError

    @property
    def subject(self) -> Subject:
        return self.about

    @property
    def topic(self) -> str | None:
        """Of rules with the same topic, only the narrowest applies. With no topic, all apply."""
        return self.limit_name

    @property
    def compares(self) -> bool:
        """Whether the rule needs `RuleContext.market`, and so runs after the rules that do not."""
        return False

    @property
    def demand(self) -> str:
        """What the rule asks, as a clause."""
        raise NotImplementedError

    @property
    def consequence(self) -> str:
        if self.with_reason and self.action is Outcome.NEEDS_APPROVAL:
            return "needs a reason and approval"
        return _CONSEQUENCES[self.action]

    @property
    def statement(self) -> str:
        return f"{self.demand}; {self.otherwise} {self.consequence}"

    @property
    def sentence(self) -> str:
        return (
            wording.capitalized(", ".join(filter(None, [self.scope.phrase, self.statement]))) + "."
        )

    def covers(self, offer: AnyOffer) -> bool:
        return self.judges in (Product.BOTH, offer.kind)

    def fit(self, offer: AnyOffer, context: RuleContext) -> Fit | None:
        """Cached, so it may depend only on the offer's kind and a hotel's city and dates."""
        return self.scope.fit(context.trip) if self.covers(offer) else None

    def check(self, offer: Any, context: RuleContext) -> Breach | None:
        """Called only with an offer that the rule covers."""
        return None

    def prefers(self, offer: Any) -> bool:
        return False


class SelectionRule(BaseRule):
    """Judges what was selected as a whole. In a search, each offer is a selection of one."""

    def check(self, offer: AnyOffer, context: RuleContext) -> Breach | None:
        return self.check_selection((offer,), context)

    def check_selection(self, offers: Sequence[AnyOffer], context: RuleContext) -> Breach | None:
        raise NotImplementedError


class FlightRule(BaseRule):
    @property
    def judges(self) -> Product:
        return Product.FLIGHT


class HotelRule(BaseRule):
    @property
    def judges(self) -> Product:
        return Product.HOTEL


class ProductRule(BaseRule):
    product: Product = Product.BOTH

    @property
    def judges(self) -> Product:
        return self.product
