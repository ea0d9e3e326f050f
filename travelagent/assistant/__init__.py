"""Words in, a typed trip request out. The only importer of openai."""

from travelagent.assistant.dialogue import (
    Choice,
    Context,
    Dialogue,
    Problem,
    Question,
    Reader,
    ShownOption,
    Understanding,
)
from travelagent.assistant.model import Model
from travelagent.assistant.proposal import Intent, Refinement
from travelagent.assistant.understanding import (
    MAX_MESSAGE_LENGTH,
    review,
    shift_dates,
    understand,
)

__all__ = [
    "MAX_MESSAGE_LENGTH",
    "Choice",
    "Context",
    "Dialogue",
    "Intent",
    "Model",
    "Problem",
    "Question",
    "Reader",
    "Refinement",
    "ShownOption",
    "Understanding",
    "review",
    "shift_dates",
    "understand",
]
