"""Keeps a trip's page up to date without disturbing the person who is using it.

The page is a list of messages that only grows, and a few regions. With each request the browser
says which it has. It is sent only the later messages and the regions that now differ, so a half
written reason, a chosen card and the focus all stay where they are.
"""

import hashlib
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from bookings.core.errors import BookingError
from bookings.engine.access import get_booking
from bookings.models import Booking
from bookings.web import polls
from bookings.web.forms.selection import SelectionForm
from bookings.web.forms.travelers import TravelersForm
from bookings.web.http import PageRequest, status_of
from bookings.web.presenters.trip import TripPage

REGIONS = ("summary", "travelers", "prompt", "stage", "options", "booked", "help", "spend")


@dataclass(frozen=True)
class Refusal:
    """An action that was turned down, with what the person had entered."""

    error: BookingError
    draft: str | None = None
    selection: SelectionForm | None = None

    @property
    def is_of_message(self) -> bool:
        return self.draft is not None

    @property
    def asks_for_explanation(self) -> bool:
        return self.error.code in ("reason_required", "answer_required")


@dataclass(frozen=True)
class Region:
    html: SafeString
    fingerprint: str


def answer(request: PageRequest, booking_id: UUID, refusal: Refusal | None = None) -> HttpResponse:
    """The response to an action on the trip's page."""
    booking = get_booking(request.user, booking_id)
    if request.htmx:
        return changes(request, booking, refusal)
    return whole_page(request, booking, refusal) if refusal else redirect(booking)


def whole_page(
    request: PageRequest, booking: Booking, refusal: Refusal | None = None
) -> HttpResponse:
    context = _context(request, booking, refusal, after=0)
    status = status_of(refusal.error if refusal else None)
    return render(request, "trips/trip.html", context, status=status)


def changes(request: PageRequest, booking: Booking, refusal: Refusal | None = None) -> HttpResponse:
    told = request.POST if request.method == "POST" else request.GET
    after, seen = told.get("after", ""), set(told.getlist("seen"))
    known = int(after) if after.isdecimal() and len(after) < 19 else 0
    context = _context(request, booking, refusal, after=known)
    context["changed"] = {
        name: region
        for name, region in context["regions"].items()
        if region.fingerprint not in seen or (name == "options" and refusal and refusal.selection)
    }
    if request.method == "GET" and not (context["changed"] or context["conversation"]):
        return HttpResponse(
            status=HTTPStatus.NO_CONTENT, headers={"Poll-Token": context["poll_token"]}
        )
    status = status_of(refusal.error if refusal else None)
    return render(request, "trips/changes.html", context, status=status)


def _context(
    request: PageRequest, booking: Booking, refusal: Refusal | None, *, after: int
) -> dict[str, Any]:
    people_events = polls.count_people_events()
    page, token = TripPage(booking, request.user), get_token(request)
    context = {
        "page": page,
        "booking": booking,
        "csrf_token": token,
        "selection": SelectionForm(booking, browsing=request.GET),
        "who": page.can_name_travelers and TravelersForm(request.user, party=booking.party),
    }

    def draw(name: str, **more: Any) -> SafeString:
        return mark_safe(render_to_string(f"trips/regions/{name}.html", context | more, request))

    regions = {}
    for name in REGIONS:
        html = draw(name)
        # The token is masked afresh for each response, and says nothing about the trip.
        content = f"{name} {html.replace(token, '')}"
        regions[name] = Region(html, hashlib.sha256(content.encode()).hexdigest()[:12])
    if refusal and refusal.selection:
        # It keeps the fingerprint of the untouched form, so that the next poll leaves it alone.
        entered = draw("options", selection=refusal.selection, refusal=refusal)
        regions["options"] = Region(entered, regions["options"].fingerprint)
    conversation = list(booking.messages.filter(pk__gt=after))
    after = conversation[-1].pk if conversation else after
    shown = [str(after), *(region.fingerprint for region in regions.values())]
    return context | {
        "regions": regions,
        "conversation": conversation,
        "after": after,
        "poll_token": polls.issue_token(request, booking, people_events, shown),
        "refusal": refusal,
    }
