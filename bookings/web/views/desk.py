"""The travel desk's work on a trip, and the traveler's way to ask for it."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required, permission_required
from django.forms import Form
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from audit.redaction import redact
from bookings.core.errors import BookingError
from bookings.engine.access import DESK_PERMISSION, get_booking
from bookings.models import Booking
from bookings.services import book, desk_agents, elsewhere
from bookings.web import live
from bookings.web.forms import desk as forms
from bookings.web.http import PageRequest, status_of

desk_only = permission_required(DESK_PERMISSION, raise_exception=True)
form_page = require_http_methods(["GET", "HEAD", "POST"])


@login_required
@require_POST
def ask_for_person(request: PageRequest, booking_id: UUID) -> HttpResponse:
    return _on_trip(request, booking_id, book.ask_for_person)


@login_required
@desk_only
@require_POST
def act(request: PageRequest, booking_id: UUID) -> HttpResponse:
    service = desk_agents.stop_acting if "stop" in request.POST else desk_agents.begin_acting
    return _on_trip(request, booking_id, service)


@login_required
@desk_only
@form_page
@never_cache
def open_trip(request: PageRequest) -> HttpResponse:
    form = forms.NewTripForm(_posted(request))
    return _show(
        request,
        form,
        lambda: desk_agents.open_trip_for(by=request.user, **form.cleaned_data),
        title=_("Book for a traveler"),
        lede=_("You act as their agent. They are told, and their policy and approver apply."),
        button=_("Open the trip"),
    )


@login_required
@desk_only
@form_page
@never_cache
def write(request: PageRequest, booking_id: UUID) -> HttpResponse:
    booking, form = get_booking(request.user, booking_id), forms.NoteForm(_posted(request))

    def send() -> None:
        text = form.cleaned_data["text"]
        desk_agents.write_to_travelers(booking_id, by=request.user, text=text)
        if redact(text) != text:
            masked = _("What looked like a private number was removed from your note.")
            messages.warning(request, masked)

    return _show(
        request,
        form,
        send,
        booking=booking,
        title=_("Write to the traveler"),
        lede=_("It is e-mailed under your name, and anyone who can read the trip can read it."),
        button=_("Send"),
    )


@login_required
@desk_only
@form_page
@never_cache
def record(request: PageRequest, booking_id: UUID) -> HttpResponse:
    booking, is_room = get_booking(request.user, booking_id), request.GET.get("kind") == "hotel"
    shape = forms.RoomElsewhereForm if is_room else forms.FlightsElsewhereForm
    form = shape(booking, _posted(request))
    return _show(
        request,
        form,
        lambda: elsewhere.record(booking_id, by=request.user, **form.recorded()),
        booking=booking,
        title=_("Record a room booked elsewhere")
        if is_room
        else _("Record flights booked elsewhere"),
        lede=_("It joins the itinerary on your word. The agent cannot watch, change or cancel it."),
        button=_("Record it"),
    )


@login_required
@desk_only
@form_page
@never_cache
def record_cancellation(request: PageRequest, booking_id: UUID, pk: int) -> HttpResponse:
    booking = get_booking(request.user, booking_id)
    part = get_object_or_404(booking.reservations, pk=pk)
    if not part.is_booked_elsewhere:
        raise Http404
    form = forms.RefundForm(part.paid, _posted(request))
    return _show(
        request,
        form,
        lambda: elsewhere.record_cancellation(
            booking_id, by=request.user, part_id=pk, **form.cleaned_data
        ),
        booking=booking,
        title=_("Record that %(part)s is cancelled") % {"part": part},
        lede=_("This cancels nothing. Do that where it was booked."),
        button=_("Record it"),
    )


def _posted(request: PageRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def _on_trip(request: PageRequest, booking_id: UUID, service: Callable[..., Any]) -> HttpResponse:
    get_booking(request.user, booking_id)
    try:
        service(booking_id, by=request.user)
    except BookingError as error:
        return live.answer(request, booking_id, live.Refusal(error))
    return live.answer(request, booking_id)


def _show(
    request: PageRequest, form: Form, submit: Callable[[], Booking | None], **context: Any
) -> HttpResponse:
    """A form's page, or once it has been submitted, the way to its trip."""
    status = HTTPStatus.BAD_REQUEST if form.errors else HTTPStatus.OK
    if form.is_valid():
        try:
            return redirect(submit() or context["booking"])
        except BookingError as error:
            status = status_of(error)
            form.add_error(None, str(error))
    return render(request, "trips/desk/form.html", {"form": form, **context}, status=status)
