"""Why a recorded decision cannot be made again."""

from enum import StrEnum


class Obstacle(StrEnum):
    ERASED = "erased"
    MODEL = "read by a model"
    REDACTED = "a card or passport number was kept out of the words"
    NO_POLICY = "the file lacks the policy version"
    UNREADABLE = "the inputs are not in a form that this release reads"


class NotReplayableError(Exception):
    def __init__(self, obstacle: str) -> None:
        super().__init__(obstacle)
        self.obstacle = obstacle
