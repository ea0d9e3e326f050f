"""The demo's suggestions, for templates that have no view of ours behind them."""

from django import template
from django.utils import timezone

from bookings.models import Reservation
from bookings.summary.parts import Part
from bookings.web import showcase
from travelagent.demo.people import PEOPLE, Person

ROLE_ICONS = {
    "traveler": "flight",
    "approver": "check",
    "travel_manager": "sliders",
    "compliance": "shield",
}

register = template.Library()
register.filter("failures", showcase.failures_for)


@register.simple_tag
def demo_people() -> dict[str, Person]:
    return PEOPLE


@register.simple_tag
def demo_examples() -> list[showcase.Example]:
    return showcase.examples(timezone.localdate())


@register.simple_tag
def demo_disruptions() -> dict[str, showcase.Disruption]:
    return showcase.DISRUPTIONS


@register.filter
def disruptable(parts: list[Part]) -> list[Reservation]:
    return [part.reservation for part in parts if showcase.can_disrupt(part.reservation)]


@register.filter
def demo_role(email: str) -> str | None:
    return next((role for role, person in PEOPLE.items() if person.email == email), None)


@register.filter
def role_icon(role: str) -> str:
    return ROLE_ICONS.get(role, "person")
