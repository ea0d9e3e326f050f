"""A trip's page, and what its traveler can do there."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST, require_safe

from bookings.core.errors import BookingError
from bookings.engine.access import get_booking, may_act
from bookings.services import book
from bookings.web import live
from bookings.web.forms.selection import SelectionForm
from bookings.web.forms.travelers import TravelersForm
from bookings.web.forms.words import ConfirmationForm, read_message
from bookings.web.http import PageRequest, require_allowed, require_valid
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
        if "button" in request.POST:
            book.press_button(booking_id, by=request.user, button_id=request.POST["button"])
        else:
            book.send_message(booking_id, by=request.user, text=read_message(request.POST))
    except BookingError as error:
        return live.answer(request, booking_id, Refusal(error, draft=request.POST.get("text", "")))
    return live.answer(request, booking_id)


@login_required
@require_POST
def select_options(request: PageRequest, booking_id: UUID) -> HttpResponse:
    booking = get_booking(request.user, booking_id)
    form = SelectionForm(booking, request.POST)
    try:
        require_valid(form)
        book.select_options(booking_id, by=request.user, **form.selection())
    except BookingError as error:
        return live.answer(request, booking_id, Refusal(error, selection=form))
    return live.answer(request, booking_id)


@login_required
@require_POST
def confirm_quote(request: PageRequest, booking_id: UUID) -> HttpResponse:
    get_booking(request.user, booking_id)
    form = ConfirmationForm(request.POST)
    try:
        require_valid(form)
        book.confirm_quote(
            booking_id,
            by=request.user,
            digest=form.cleaned_data["digest"],
            names_shown=form.cleaned_data["names"],
            overlaps_shown=form.cleaned_data["overlaps"].split(),
        )
    except BookingError as error:
        if error.code != "already_confirmed":
            return live.answer(request, booking_id, Refusal(error))
    return live.answer(request, booking_id)


@login_required
@require_POST
def name_travelers(request: PageRequest, booking_id: UUID) -> HttpResponse:
    booking = get_booking(request.user, booking_id)
    require_allowed(may_act(request.user, booking))
    form = TravelersForm(request.user, request.POST, party=booking.party)
    try:
        if (travelers := form.travelers()) != booking.party:
            book.name_travelers(booking_id, by=request.user, travelers=travelers)
    except BookingError as error:
        return live.answer(request, booking_id, Refusal(error))
    return live.answer(request, booking_id)
