"""Plans whole trips over a catalogue, with a constraint solver. Pure."""

from travelagent.planner import constraints
from travelagent.planner.answers import (
    Answer,
    Conflict,
    Found,
    Lacking,
    MissingBed,
    MissingLeg,
    Relaxation,
    Remedy,
    Unfinished,
)
from travelagent.planner.catalogue import Catalogue, Fare, Leg, Listing, Penalty, Rate
from travelagent.planner.checker import Fault, check
from travelagent.planner.errors import BrokenPlanError, PlanningError
from travelagent.planner.offers import city_of, fare_of, rate_of
from travelagent.planner.plans import Charge, Day, Lodging, Plan
from travelagent.planner.requests import trip_for
from travelagent.planner.solving import plan_trip
from travelagent.planner.trip import Beds, Objective, Trip

__all__ = [
    "Answer",
    "Beds",
    "BrokenPlanError",
    "Catalogue",
    "Charge",
    "Conflict",
    "Day",
    "Fare",
    "Fault",
    "Found",
    "Lacking",
    "Leg",
    "Listing",
    "Lodging",
    "MissingBed",
    "MissingLeg",
    "Objective",
    "Penalty",
    "Plan",
    "PlanningError",
    "Rate",
    "Relaxation",
    "Remedy",
    "Trip",
    "Unfinished",
    "check",
    "city_of",
    "constraints",
    "fare_of",
    "plan_trip",
    "rate_of",
    "trip_for",
]
