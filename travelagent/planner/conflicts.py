"""Explains why nothing fits: which constraints conflict, and the least that must change."""

from ortools.sat.python.cp_model import LinearExpr

from travelagent.planner.answers import Conflict, Remedy
from travelagent.planner.assembly import Selection
from travelagent.planner.constraints import AnyConstraint, Budget
from travelagent.planner.model import Model
from travelagent.planner.relaxation import ease
from travelagent.planner.search import NoSelection, Search, goals_for
from travelagent.planner.trip import Objective


def explain(model: Model, search: Search, objective: Objective) -> Conflict:
    """Finds a minimal conflict and remedies, for a model that cannot meet all its constraints."""
    # The budget comes first, since travelers weigh every other change against money.
    constraints = sorted(
        model.trip.constraints, key=lambda constraint: not isinstance(constraint, Budget)
    )
    conflict = constraints
    for constraint in reversed(constraints):
        rest = [other for other in conflict if other is not constraint]
        if search.best(model, [other.name for other in rest]) is NoSelection.INFEASIBLE:
            conflict = rest

    # Easing a constraint outside the conflict cannot be enough by itself.
    remedies = list(filter(None, (_remedy(model, search, objective, [wish]) for wish in conflict)))
    if not remedies:
        fewest = search.best(model, (), [LinearExpr.sum(list(model.missed.values()))])
        if isinstance(fewest, Selection):
            eased = [constraint for constraint in constraints if constraint.name in fewest.missed]
            remedies = list(filter(None, [_remedy(model, search, objective, eased)]))
    return Conflict(constraints=tuple(conflict), remedies=tuple(remedies), proven=search.proven)


def _remedy(
    model: Model, search: Search, objective: Objective, eased: list[AnyConstraint]
) -> Remedy | None:
    """The smallest relaxation of these constraints that works while all the others hold."""
    names = [constraint.name for constraint in eased]
    least = [model.slack[name] for name in reversed(names)]
    held = model.slack.keys() - names
    selection = search.best(model, held, [*least, *goals_for(model, objective)])
    if not isinstance(selection, Selection):
        return None
    plan = model.plan(selection, objective)
    # A search that was cut short can leave slack where none is needed.
    missed = {fault.code for fault in model.faults(plan, model.trip)}
    changes = tuple(
        ease(constraint, plan, model.trip) for constraint in eased if constraint.name in missed
    )
    becomes = {change.constraint.name: change.becomes for change in changes}
    kept = (becomes.get(constraint.name, constraint) for constraint in model.trip.constraints)
    trip = model.trip.replace(constraints=tuple(filter(None, kept)))
    return Remedy(changes=changes, trip=trip, plan=model.verified(plan, trip))
