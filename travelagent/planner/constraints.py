"""What a traveler asks of a plan. Each has a name, and can be eased when nothing fits."""

from datetime import date, time, timedelta
from typing import Annotated, Literal

from pydantic import Field, InstanceOf, NonNegativeInt, PositiveInt

from travelagent.domain.money import Money
from travelagent.domain.value import Value
from travelagent.planner.catalogue import Fare, Stay
from travelagent.planner.plans import Plan
from travelagent.planner.wording import counted, lasting, spoken

Bound = Literal["depart_after", "depart_before", "arrive_after", "arrive_before"]


class BaseConstraint(Value):
    kind: str

    @property
    def name(self) -> str:
        """Unique in a trip: the kind, and its subject where a trip can have several."""
        return self.kind

    @property
    def text(self) -> str:
        """A noun phrase, such as "a budget of $2,000"."""
        raise NotImplementedError


class Budget(BaseConstraint):
    """A limit on the total cost for the whole party."""

    kind: Literal["budget"] = "budget"
    limit: Money

    @property
    def text(self) -> str:
        return f"a budget of {self.limit.brief}"


class NightlyBudget(BaseConstraint):
    kind: Literal["nightly_budget"] = "nightly_budget"
    limit: Money

    @property
    def text(self) -> str:
        return f"at most {self.limit.brief} a night"


class MaxStops(BaseConstraint):
    """A limit on the stops in each leg."""

    kind: Literal["stops"] = "stops"
    stops: NonNegativeInt = 0

    @property
    def text(self) -> str:
        return f"at most {counted(self.stops, 'stop')}" if self.stops else "nonstop flights"


class TimeLimit(BaseConstraint):
    """A limit on the local time of the outbound or the return leg. `at` itself is allowed."""

    kind: Literal["time"] = "time"
    homeward: bool = False
    bound: Bound
    at: time

    @property
    def name(self) -> str:
        return f"{self.kind}:{'return' if self.homeward else 'outbound'}:{self.bound}"

    @property
    def text(self) -> str:
        end, side = self.bound.split("_")
        verb = "leaving" if end == "depart" else "arriving"
        return f"{verb} {side} {self.at:%H:%M} on the way {'home' if self.homeward else 'out'}"


class Connection(BaseConstraint):
    """The least time between arriving in a city and leaving it."""

    kind: Literal["connection"] = "connection"
    minimum: timedelta = Field(ge=timedelta(), le=timedelta(days=30))

    @property
    def text(self) -> str:
        return f"{lasting(self.minimum)} between arriving and leaving"


class Order(BaseConstraint):
    """The trip's cities are visited in the order in which it lists them."""

    kind: Literal["order"] = "order"

    @property
    def text(self) -> str:
        return "the order of the cities"


class ArriveOn(BaseConstraint):
    """Arrive in a city, which may be home, on this local date."""

    kind: Literal["arrive_on"] = "arrive_on"
    city: str
    day: date

    @property
    def name(self) -> str:
        return f"{self.kind}:{self.city}"

    @property
    def text(self) -> str:
        return f"reaching {self.city} on {spoken(self.day)}"


class MinNights(BaseConstraint):
    """The fewest nights in a city. It applies only if the city is visited."""

    kind: Literal["nights"] = "nights"
    city: str
    nights: PositiveInt = Field(le=1000)

    @property
    def name(self) -> str:
        return f"{self.kind}:{self.city}"

    @property
    def text(self) -> str:
        return f"{counted(self.nights, 'night')} in {self.city}"


class Wish(BaseConstraint):
    """Any other condition on fares or stays, given as the items that do not meet it."""

    kind: Literal["wish"] = "wish"
    subject: str
    wording: str
    """Such as "flying United"."""
    waiver: str
    """Such as "allow another airline"."""
    unmet_by: tuple[str, ...] = Field(repr=False)

    @property
    def name(self) -> str:
        return f"{self.kind}:{self.subject}"

    @property
    def text(self) -> str:
        return self.wording


class CustomConstraint(BaseConstraint):
    """A constraint that another package defines. It is met or dropped, and is never stored."""

    @property
    def waiver(self) -> str:
        return f"go without {self.text}"

    def rules_out(self, item: Fare | Stay) -> bool:
        """Whether the solver must avoid this item."""
        return False

    def is_met(self, plan: Plan) -> bool:
        """Whether a plan meets the constraint, for the independent checker."""
        raise NotImplementedError


Constraint = Annotated[
    Budget
    | NightlyBudget
    | MaxStops
    | TimeLimit
    | Connection
    | Order
    | ArriveOn
    | MinNights
    | Wish,
    Field(discriminator="kind"),
]
AnyConstraint = Constraint | InstanceOf[CustomConstraint]
