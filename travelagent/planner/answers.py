"""The planner's four kinds of answer. Each is JSON, and each refusal explains itself in `text`."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from travelagent.domain.value import Value
from travelagent.planner.constraints import AnyConstraint, Constraint
from travelagent.planner.plans import Plan
from travelagent.planner.trip import Trip
from travelagent.planner.wording import listed, spoken


class Found(Value):
    kind: Literal["found"] = "found"
    plan: Plan
    proven: bool
    """False when the effort limit stopped the search. The plan is valid but may not be best."""


class Relaxation(Value):
    constraint: AnyConstraint
    becomes: Constraint | None
    """The relaxed constraint, or None when it is dropped."""
    text: str
    """Such as "$140 more" or "allow one stop"."""


class Remedy(Value):
    changes: tuple[Relaxation, ...]
    trip: Trip
    """The trip with the changes made."""
    plan: Plan
    """A plan for that trip, which proves that the changes work."""

    @property
    def text(self) -> str:
        return listed([change.text for change in self.changes])


class Conflict(Value):
    """The catalogue holds a trip, but none that meets the constraints."""

    kind: Literal["conflict"] = "conflict"
    constraints: tuple[AnyConstraint, ...]
    """A minimal conflict: no plan meets them all, but dropping any one of them allows a plan."""
    remedies: tuple[Remedy, ...]
    """Every single change that works or, if none does, one set of as few as possible."""
    proven: bool
    """False when the limit cut the explanation short. Nothing fits, and the remedies work, but
    there may be a smaller conflict or a smaller change."""

    @property
    def text(self) -> str:
        names = [constraint.text for constraint in self.constraints]
        said = f"No plan fits {listed(names)}{' together' if len(names) > 1 else ''}."
        if not self.remedies:
            return f"{said} The search reached its limit before it found a change that works."
        lead = "The smallest change that works" if self.proven else "A change that works"
        return f"{said} {lead}: {', or '.join(remedy.text for remedy in self.remedies)}."


class MissingLeg(Value):
    kind: Literal["leg"] = "leg"
    origin: str
    destination: str
    day: date
    hidden_id: str | None = None
    """A fare that would do, but that policy hides."""

    @property
    def text(self) -> str:
        lead = "Policy allows no way" if self.hidden_id else "I found no way"
        return (
            f"{lead} from {self.origin} to {self.destination} on {spoken(self.day)} "
            "that fits the rest of the trip."
        )


class MissingBed(Value):
    kind: Literal["bed"] = "bed"
    city: str
    check_in: date
    check_out: date
    hidden_id: str | None = None
    """A stay that would do, but that policy hides."""

    @property
    def text(self) -> str:
        lead = "Policy allows nothing that I found" if self.hidden_id else "I found nowhere to stay"
        return f"{lead} in {self.city} from {spoken(self.check_in)} to {spoken(self.check_out)}."


class Shortage(Value):
    """Too few of something other than legs and beds."""

    kind: Literal["shortage"] = "shortage"
    text: str


Gap = Annotated[MissingLeg | MissingBed | Shortage, Field(discriminator="kind")]


class Lacking(Value):
    """The catalogue holds no such trip, whatever the traveler gives up."""

    kind: Literal["lacking"] = "lacking"
    gaps: tuple[Gap, ...]
    """What would complete it. Empty when that could not be worked out."""

    @property
    def text(self) -> str:
        said = " ".join(gap.text for gap in self.gaps)
        return said or "What I found does not join up into this trip."


class Unfinished(Value):
    """The effort limit was reached before any plan was found. One may still exist."""

    kind: Literal["unfinished"] = "unfinished"

    @property
    def text(self) -> str:
        return "The search reached its limit before it found a plan. There may still be one."


Answer = Annotated[Found | Conflict | Lacking | Unfinished, Field(discriminator="kind")]
