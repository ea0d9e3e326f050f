from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.core.management.base import BaseCommand
from django_fsm import FSMField

from bookings.core.states import State
from bookings.models.booking import Booking
from bookings.models.transitions import PLANNING

GROUP = "planning"


class Command(BaseCommand):
    help = "Print a booking's states and transitions as a Mermaid diagram."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        field = Booking._meta.get_field("state")
        assert isinstance(field, FSMField)
        lines = [
            f'state "any of {", ".join(PLANNING)}" as {GROUP}',
            f"[*] --> {field.get_default()}",
            *_edges(field),
        ]
        self.stdout.write("\n    ".join(["stateDiagram-v2", *lines]))


def _edges(field: FSMField) -> Iterator[str]:
    """A transition that is open to every planning state is drawn once, from their group."""
    sources = defaultdict[tuple[str, str], set[str]](set)
    for transition in field.get_all_transitions(Booking):
        sources[transition.name, str(transition.target)].add(str(transition.source))
    for key, states in sources.items():
        if states >= set(PLANNING):
            sources[key] = states - set(PLANNING) | {GROUP}
    for source in (GROUP, *State.values):
        for (name, target), states in sorted(sources.items()):
            if source in states:
                yield f"{source} --> {target}: {name}"
