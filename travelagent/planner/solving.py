"""The planner's entry point."""

from typing import TYPE_CHECKING

from travelagent.planner.answers import Answer, Found, Unfinished
from travelagent.planner.assembly import Selection
from travelagent.planner.catalogue import Catalogue
from travelagent.planner.limits import refuse_unsound
from travelagent.planner.trip import Objective, Trip

if TYPE_CHECKING:
    from travelagent.planner.model import Model

EFFORT = 5.0


def plan_trip(
    trip: Trip,
    catalogue: Catalogue,
    objective: Objective = Objective.CHEAPEST,
    *,
    effort: float = EFFORT,
) -> Answer:
    """Finds the best plan. The answer does not depend on the catalogue's order.

    `effort` limits all the searching that the answer takes, in CP-SAT's deterministic seconds.
    Raises PlanningError for a trip that is too large or contradicts itself.
    """
    refuse_unsound(trip, catalogue)
    # OR-Tools brings pandas with it, which a process that plans nothing should not wait for.
    from travelagent.planner.model import Model

    return solve(Model(trip, catalogue), objective, effort)


def solve(model: "Model", objective: Objective, effort: float) -> Answer:
    from travelagent.planner.conflicts import explain
    from travelagent.planner.gaps import find_gaps
    from travelagent.planner.search import NoSelection, Search, goals_for

    trip, search = model.trip, Search(effort)
    selection = search.best(model, model.slack, goals_for(model, objective))
    if isinstance(selection, Selection):
        plan = model.plan(selection, objective)
        return Found(plan=model.verified(plan, trip), proven=search.proven)
    if selection is NoSelection.CUT_SHORT:
        return Unfinished()
    if not trip.constraints or search.best(model, ()) is NoSelection.INFEASIBLE:
        return find_gaps(model, search)
    return explain(model, search, objective)
