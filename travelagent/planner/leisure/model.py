"""The solver's model, with meals, sights and the rule about driving."""

from ortools.sat.python.cp_model import IntVar

from travelagent.domain.trips import Transport
from travelagent.planner.answers import Answer, Shortage
from travelagent.planner.assembly import Selection
from travelagent.planner.checker import Fault
from travelagent.planner.constraints import AnyConstraint
from travelagent.planner.gaps import STAND_IN
from travelagent.planner.leisure.assembly import with_outings
from travelagent.planner.leisure.catalogue import LeisureCatalogue, Meal, Venue
from travelagent.planner.leisure.checker import check_leisure_plan
from travelagent.planner.leisure.constraints import Cuisine
from travelagent.planner.leisure.plans import LeisurePlan
from travelagent.planner.leisure.slots import OUTING_MINUTES, SLOTS, Timetable
from travelagent.planner.limits import refuse_over, refuse_unsound
from travelagent.planner.model import Choices, City, Model, count_taken
from travelagent.planner.plans import Plan
from travelagent.planner.solving import EFFORT, solve
from travelagent.planner.trip import Objective, Trip

MAX_VENUES = 1000
TOO_FEW_VENUES = Shortage(text="I found too few restaurants or sights to fill the days.")


def plan_leisure_trip(
    trip: Trip,
    catalogue: LeisureCatalogue,
    objective: Objective = Objective.CHEAPEST,
    *,
    effort: float = EFFORT,
) -> Answer:
    """Like `plan_trip`. Each plan in the answer is a `LeisurePlan`."""
    refuse_over("meals and sights", len(catalogue.venues), MAX_VENUES)
    refuse_unsound(trip, catalogue)
    return solve(LeisureModel(trip, catalogue), objective, effort)


class LeisureModel(Model):
    catalogue: LeisureCatalogue
    other_gaps = (TOO_FEW_VENUES,)

    def plan(self, selection: Selection, objective: Objective) -> LeisurePlan:
        venues = tuple(item for item in selection.items if isinstance(item, Venue))
        plan = super().plan(selection, objective)
        return with_outings(plan, venues, self.trip, self.catalogue, objective)

    def faults(self, plan: Plan, trip: Trip) -> list[Fault]:
        assert isinstance(plan, LeisurePlan)
        return check_leisure_plan(plan, trip, self.catalogue)

    def _extend(self) -> None:
        on_route = (venue for venue in self.catalogue.venues if venue.city in self.trip.cities)
        self._venues: Choices[Venue] = self._choices(on_route)
        self.items += self._venues
        self._add_driving()
        for city in self._cities.values():
            for kind in sorted({venue.kind for venue in self.catalogue.venues}):
                self._add_outings(city, kind)

    def _add_driving(self) -> None:
        """A car that is driven out must be driven back. A stand-in can be any transport."""
        drives = self.cp.new_bool_var("")
        for fare, taken in self.fares:
            for leg in fare.legs if fare.penalty != STAND_IN else ():
                self.cp.add_implication(taken, drives if leg.mode is Transport.DRIVING else ~drives)

    def _add_outings(self, city: City, kind: str) -> None:
        """Decides only how many outings a city has, since any venue suits any slot of its kind."""
        timetable = Timetable(self.trip, SLOTS[kind])
        count = count_taken(
            (venue, taken)
            for venue, taken in self._venues
            if (venue.kind, venue.city) == (kind, city.name)
        )
        due = city.on_leaving(timetable.stop_due) - city.on_arrival(timetable.first_due)
        room = city.on_leaving(timetable.stop) - city.on_arrival(timetable.first)
        free = city.on_leaving(timetable.free_until) - city.on_arrival(timetable.free_from)
        goes_out = self.cp.new_bool_var("")
        self.cp.add(count >= due)
        self.cp.add(count == 0).only_enforce_if(~goes_out)
        self.cp.add(count <= room).only_enforce_if(goes_out)
        self.cp.add(free >= OUTING_MINUTES).only_enforce_if(goes_out)

    def _add_constraint(self, constraint: AnyConstraint) -> IntVar:
        slack = super()._add_constraint(constraint)
        if isinstance(constraint, Cuisine):
            served = count_taken(
                (venue, taken)
                for venue, taken in self._venues
                if isinstance(venue, Meal) and constraint.cuisine in venue.cuisines
            )
            self.cp.add(served + slack >= 1)
        return slack
