"""Every kind of rule. Each holds its settings, words itself as a sentence and checks offers."""

from typing import Annotated

from pydantic import Field

from policy.engine.rules.base import Product, Subject
from policy.engine.rules.cabins import CabinRule, FareTypeRule, Measure
from policy.engine.rules.extras import ExtrasRule
from policy.engine.rules.judgment import EveryBookingRule, GroundRule, QuestionRule
from policy.engine.rules.lodging import CapTableRule, HotelCapRule
from policy.engine.rules.prices import Benchmark, BudgetRule, FareBasis, FareCapRule, MarginRule
from policy.engine.rules.suppliers import AirlineRule, HotelChainRule, Stance
from policy.engine.rules.terms import AdvanceRule, RefundRule, RoomRule, StarsRule, StayRule

AnyRule = Annotated[
    AdvanceRule
    | AirlineRule
    | BudgetRule
    | CabinRule
    | CapTableRule
    | EveryBookingRule
    | ExtrasRule
    | FareCapRule
    | FareTypeRule
    | GroundRule
    | HotelCapRule
    | HotelChainRule
    | MarginRule
    | QuestionRule
    | RefundRule
    | RoomRule
    | StarsRule
    | StayRule,
    Field(discriminator="kind"),
]

__all__ = [
    "AdvanceRule",
    "AirlineRule",
    "AnyRule",
    "Benchmark",
    "BudgetRule",
    "CabinRule",
    "CapTableRule",
    "EveryBookingRule",
    "ExtrasRule",
    "FareBasis",
    "FareCapRule",
    "FareTypeRule",
    "GroundRule",
    "HotelCapRule",
    "HotelChainRule",
    "MarginRule",
    "Measure",
    "Product",
    "QuestionRule",
    "RefundRule",
    "RoomRule",
    "Stance",
    "StarsRule",
    "StayRule",
    "Subject",
]
