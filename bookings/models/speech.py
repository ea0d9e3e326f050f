"""The parts of a conversation that are stored as values."""

from collections.abc import Iterable

from travelagent.assistant.wording import Brief
from travelagent.domain.value import Value, omitted_if

WHOLE_PARTY = 0
"""In place of a traveler's id: the line may be about any of them."""
DESK = "desk"


class ReplyPart(Value):
    """One line of a reply."""

    text: str
    traveler: int | None = None
    """Whom it is about. With None, it is for everyone who may read the trip."""
    personal: bool = omitted_if(False)
    """It is only for those who may act for the whole party, and so for no mere approver."""


class Remark(Value):
    """Words that were not used, and that the traveler passed on as a request."""

    words: str
    to: str
    """`DESK`, or the kind of product whose booking carries them."""


def remark_for(kind: str, remarks: Iterable[Remark], *more: str) -> str:
    """The one text that a supplier of this kind of product is sent."""
    return ". ".join([*(remark.words for remark in remarks if remark.to == kind), *more])


class Button(Value):
    """A page presses one by its id, and the API by sending its label as a message."""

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
