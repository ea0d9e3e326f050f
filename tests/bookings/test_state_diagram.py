"""The architecture's diagram is the one that the transitions give."""

import re
from io import StringIO
from pathlib import Path

from django.core.management import call_command

from bookings.models.booking import Booking
from bookings.models.transitions import PLANNING

ARCHITECTURE = Path(__file__).parents[2] / "docs" / "architecture.md"


def diagram():
    printed = StringIO()
    call_command("state_diagram", stdout=printed)
    return printed.getvalue()


def test_the_docs_hold_the_present_diagram():
    [shown] = re.findall(r"```mermaid\n(stateDiagram.*?)```", ARCHITECTURE.read_text(), re.DOTALL)
    assert shown == diagram(), "Paste in what `travelagent state_diagram` prints."


def test_it_draws_every_transition_and_no_other():
    drawn = {
        (source, target, name)
        for start, target, name in re.findall(r"(\w+) --> (\w+): (\w+)", diagram())
        for source in (PLANNING if start == "planning" else [start])
    }
    transitions = Booking().get_all_state_transitions()
    assert drawn == {(edge.source, edge.target, edge.name) for edge in transitions}
