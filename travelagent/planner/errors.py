"""What the planner raises. A trip that cannot be made is an answer, not an error."""


class PlanningError(ValueError):
    """The trip or the catalogue is invalid or too large. The message names the cause."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class BrokenPlanError(PlanningError):
    """The checker refused what the solver found. This is a defect, and no plan is shown."""

    def __init__(self, message: str) -> None:
        super().__init__("broken_plan", message)
