class EvidenceError(Exception):
    """A file is not the evidence that it claims to be."""

    def __init__(self, place: str, problem: str) -> None:
        super().__init__(f"{place}: {problem}")
        self.place = place
        self.problem = problem
