"""The parts of a reply that are stored as values."""

from travelagent.assistant.wording import Brief
from travelagent.domain.value import Value

WHOLE_PARTY = 0
"""In place of a traveler's id: the line may be about any of them."""


class ReplyPart(Value):
    """One line of a reply."""

    text: str
    traveler: int | None = None
    """Whom it is about. With None, it is for everyone who may read the trip."""


class Button(Value):
    """Pressing one sends its label as the next message."""

    label: str
    action: str = ""
    """Empty when the label is simply read, like typed words."""
    argument: str = ""


class Advice(Value):
    """What the planner has to say, for a reply that is yet to be given."""

    text: str = ""
    buttons: tuple[Button, ...] = ()


class PendingReply(Value):
    """A reply that is held back while a model words it."""

    topic: str
    text: str
    """The template's version, which is shown if anything goes wrong."""
    notes: str
    """The template's sentences that follow any draft."""
    buttons: tuple[Button, ...]
    brief: Brief
    called: bool = False
