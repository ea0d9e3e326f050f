"""Cancelling and changing a booked trip. A change is then chosen and confirmed as a trip is."""

from http import HTTPStatus
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from bookings.core.errors import BookingError
from bookings.core.states import Kind
from bookings.engine.access import get_booking, may_act, may_amend, may_cancel
from bookings.models import Reservation
from bookings.services import amendments
from bookings.servicing.change import can_exchange, changeable_parts, has_fixed_fare
from bookings.servicing.desk_requests import requestable_parts
from bookings.web import live
from bookings.web.forms.additions import addition_form
from bookings.web.forms.amendments import (
    CancellationForm,
    DeskRequestForm,
    FlightDaysForm,
    NightsForm,
    change_form,
)
from bookings.web.forms.words import ConsentForm
from bookings.web.http import PageRequest, require_allowed, require_valid, status_of
from travelagent.accounts.models import User


@login_required
@require_POST
def quote_cancellation(request: PageRequest, booking_id: UUID) -> HttpResponse:
    booking = get_booking(request.user, booking_id)
    require_allowed(amendments.may_amend_any_part(booking, request.user))
    form = CancellationForm(booking, request.POST)
    try:
        require_valid(form)
        amendments.quote_cancellation(booking_id, by=request.user, **form.cleaned_data)
    except BookingError as error:
        return live.answer(request, booking_id, live.Refusal(error))
    return live.answer(request, booking_id)


@login_required
@require_POST
def confirm_cancellation(request: PageRequest, booking_id: UUID) -> HttpResponse:
    get_booking(request.user, booking_id)
    form = ConsentForm(request.POST)
    try:
        require_valid(form)
        amendments.confirm_cancellation(booking_id, by=request.user, **form.cleaned_data)
    except BookingError as error:
        if error.code != "already_confirmed":
            return live.answer(request, booking_id, live.Refusal(error))
    return live.answer(request, booking_id)


@login_required
@require_POST
def keep_trip(request: PageRequest, booking_id: UUID) -> HttpResponse:
    get_booking(request.user, booking_id)
    try:
        amendments.keep_trip(booking_id, by=request.user)
    except BookingError as error:
        return live.answer(request, booking_id, live.Refusal(error))
    return live.answer(request, booking_id)


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def change_part(request: PageRequest, booking_id: UUID, pk: int) -> HttpResponse:
    booking = get_booking(request.user, booking_id)
    part = get_object_or_404(booking.reservations.exclude(kind=Kind.PAYMENT), pk=pk)
    require_allowed(may_amend(request.user, part))
    if part.offer is None or part not in changeable_parts(booking):
        messages.error(request, _("%(part)s cannot be changed here now.") % {"part": part})
        return redirect(booking)
    form = change_form(part.offer, request.POST if request.method == "POST" else None)
    status = HTTPStatus.BAD_REQUEST if form.errors else HTTPStatus.OK
    if form.is_valid():
        try:
            _ask(form, part, request.user)
            return redirect(booking)
        except BookingError as error:
            status = status_of(error)
            form.add_error(None, str(error))
    context = {
        "booking": booking,
        "part": part,
        "form": form,
        "needs_new_ticket": isinstance(form, FlightDaysForm) and not can_exchange(part),
        "has_fixed_fare": has_fixed_fare(part),
    }
    return render(request, "trips/change.html", context, status=status)


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def add_part(request: PageRequest, booking_id: UUID) -> HttpResponse:
    booking, kind = get_booking(request.user, booking_id), request.GET.get("kind", "")
    require_allowed(may_act(request.user, booking))
    form = addition_form(kind, booking.request, request.POST if request.method == "POST" else None)
    status = HTTPStatus.BAD_REQUEST if form.errors else HTTPStatus.OK
    if form.is_valid():
        try:
            amendments.add_part(booking_id, by=request.user, **form.cleaned_data)
            return redirect(booking)
        except BookingError as error:
            status = status_of(error)
            form.add_error(None, str(error))
    context = {"booking": booking, "kind": kind, "form": form}
    return render(request, "trips/add.html", context, status=status)


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def ask_desk(request: PageRequest, booking_id: UUID) -> HttpResponse:
    booking = get_booking(request.user, booking_id)
    require_allowed(amendments.may_amend_any_part(booking, request.user))
    parts = [part for part in requestable_parts(booking) if may_cancel(request.user, part)]
    if not parts:
        messages.error(request, _("Nothing of this trip can be handed to the travel desk now."))
        return redirect(booking)
    form = DeskRequestForm(parts, request.POST if request.method == "POST" else None)
    status = HTTPStatus.BAD_REQUEST if form.errors else HTTPStatus.OK
    if form.is_valid():
        try:
            amendments.ask_desk(booking_id, by=request.user, **form.cleaned_data)
            return redirect(booking)
        except BookingError as error:
            status = status_of(error)
            form.add_error(None, str(error))
    context = {"booking": booking, "form": form}
    return render(request, "trips/ask_desk.html", context, status=status)


def _ask(form: FlightDaysForm | NightsForm, part: Reservation, user: User) -> None:
    if isinstance(form, FlightDaysForm):
        amendments.change_flights(part.booking_id, by=user, part=part.pk, days=form.days())
    else:
        amendments.change_nights(part.booking_id, by=user, part=part.pk, **form.cleaned_data)
