"""A trip's page, and what its traveler can do there."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST, require_safe

from bookings import services
from bookings.access import get_booking
from bookings.errors import BookingError
from bookings.web import live
from bookings.web.forms.selection import SelectionForm
from bookings.web.forms.words import ConsentForm, read_message
from bookings.web.http import PageRequest, require_valid
from bookings.web.live import Refusal


@login_required
@require_safe
@never_cache
def show(request: PageRequest, booking_id: UUID) -> HttpResponse:
    return live.whole_page(request, get_booking(request.user, booking_id))


@login_required
@require_GET
@never_cache
def changes(request: PageRequest, booking_id: UUID) -> HttpResponse:
    return live.changes(request, get_booking(request.user, booking_id))


@login_required
@require_POST
def send_message(request: PageRequest, booking_id: UUID) -> HttpResponse:
    get_booking(request.user, booking_id)
    try:
        services.send_message(booking_id, by=request.user, text=read_message(request.POST))
    except BookingError as error:
        return _answer(request, booking_id, Refusal(error, draft=request.POST.get("text", "")))
    return _answer(request, booking_id)


@login_required
@require_POST
def select_options(request: PageRequest, booking_id: UUID) -> HttpResponse:
    booking = get_booking(request.user, booking_id)
    form = SelectionForm(booking, booking.shown_options(), request.POST)
    try:
        require_valid(form)
        services.select_options(booking_id, by=request.user, **form.selection())
    except BookingError as error:
        return _answer(request, booking_id, Refusal(error, selection=form))
    return _answer(request, booking_id)


@login_required
@require_POST
def confirm_quote(request: PageRequest, booking_id: UUID) -> HttpResponse:
    get_booking(request.user, booking_id)
    form = ConsentForm(request.POST)
    try:
        require_valid(form)
        services.confirm_quote(booking_id, by=request.user, digest=form.cleaned_data["digest"])
    except BookingError as error:
        if error.code != "already_confirmed":
            return _answer(request, booking_id, Refusal(error))
    return _answer(request, booking_id)


def _answer(request: PageRequest, booking_id: UUID, refusal: Refusal | None = None) -> HttpResponse:
    booking = get_booking(request.user, booking_id)
    if request.htmx:
        return live.changes(request, booking, refusal)
    return live.whole_page(request, booking, refusal) if refusal else redirect(booking)
