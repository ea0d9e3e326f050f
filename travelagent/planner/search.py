"""Runs the solver on a model, with one limit on the effort of all the runs together."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from ortools.sat.python import cp_model
from ortools.sat.python.cp_model import CpModel, CpSolver, LinearExpr

from travelagent.planner.assembly import Selection
from travelagent.planner.errors import BrokenPlanError
from travelagent.planner.model import Model
from travelagent.planner.trip import Objective


class NoSelection(Enum):
    INFEASIBLE = auto()
    CUT_SHORT = auto()


@dataclass
class Search:
    effort: float
    """The effort left, in CP-SAT's deterministic time, which counts work and not the clock."""
    proven: bool = True
    """True while no run has been stopped by the effort limit."""

    def best(
        self, model: Model, held: Collection[str], goals: Sequence[LinearExpr] = ()
    ) -> Selection | NoSelection:
        """Meets the constraints named, and minimises each goal without giving up an earlier one."""
        cp = model.cp.clone()
        for name, slack in model.slack.items():
            if name in held:
                cp.add(slack == 0)
        if not goals:
            return _read(model, self._solve(cp))
        best: CpSolver | None = None
        for goal in goals:
            if best:
                cp.add(goal <= best.value(goal))
            cp.minimize(goal)
            found = self._solve(cp)
            if isinstance(found, NoSelection):
                return _read(model, best or found)
            best = found
            cp.add(goal <= best.value(goal))
        return _read(model, found)

    def _solve(self, cp: CpModel) -> CpSolver | NoSelection:
        if self.effort <= 0:
            self.proven = False
            return NoSelection.CUT_SHORT
        solver = CpSolver()
        solver.parameters.num_workers = 1
        solver.parameters.random_seed = 0
        solver.parameters.max_deterministic_time = self.effort
        # The linear bound proves optimality here. Probing and symmetry only waste effort.
        solver.parameters.linearization_level = 2
        solver.parameters.cp_model_probing_level = 0
        solver.parameters.symmetry_level = 0
        # The process's own handler must stay in charge of Ctrl-C.
        solver.parameters.catch_sigint_signal = False
        status = solver.solve(cp)
        self.effort -= solver.response_proto.deterministic_time
        if status == cp_model.MODEL_INVALID:
            raise BrokenPlanError(f"The solver refused the model: {cp.validate()}")
        if status == cp_model.INFEASIBLE:
            return NoSelection.INFEASIBLE
        self.proven &= status == cp_model.OPTIMAL
        return NoSelection.CUT_SHORT if status == cp_model.UNKNOWN else solver


def goals_for(model: Model, objective: Objective) -> list[LinearExpr]:
    goals = [model.cost, model.hassle]
    if objective is Objective.CONVENIENT:
        goals.reverse()
    return goals if model.penalty is None else [model.penalty, *goals]


def _read(model: Model, found: CpSolver | NoSelection) -> Selection | NoSelection:
    if isinstance(found, NoSelection):
        return found
    return Selection(
        items=tuple(item for item, taken in model.items if found.value(taken)),
        missed=frozenset(name for name, slack in model.slack.items() if found.value(slack)),
    )
