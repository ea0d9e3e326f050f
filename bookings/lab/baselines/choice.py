"""Which baseline runs, and what it may be called."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import partial

from bookings.lab.baselines import ablation, react
from bookings.lab.baselines.desk import Desk
from travelagent.assistant import Model


@dataclass(frozen=True)
class Baseline:
    name: str
    description: str
    run: Callable[[Desk, str, date], None]


def baseline_for(model: Model | None) -> Baseline:
    if model is None:
        description = "The same steps with no gates, saga or cache. Not a language model."
        return Baseline("Scripted ablation", description, ablation.run)
    description = f"The model {model.name} is in control, through tool calls."
    return Baseline("ReAct agent", description, partial(react.run, model=model))
