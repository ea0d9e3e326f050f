"""One tap on a wish, or on words that were not used."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.views.decorators.http import require_POST

from bookings.core.errors import BookingError
from bookings.engine.access import get_booking, may_act
from bookings.services import remarks, wishes
from bookings.web import live
from bookings.web.forms.appointment import MarginsForm
from bookings.web.http import PageRequest, require_allowed, require_valid
from bookings.web.live import Refusal
from travelagent.domain.trips import Appointment


@login_required
@require_POST
def remove_wish(request: PageRequest, booking_id: UUID) -> HttpResponse:
    get_booking(request.user, booking_id)
    try:
        wishes.remove_wish(booking_id, by=request.user, wish_id=request.POST.get("id", ""))
    except BookingError as error:
        return live.answer(request, booking_id, Refusal(error))
    return live.answer(request, booking_id)


@login_required
@require_POST
def set_margins(request: PageRequest, booking_id: UUID) -> HttpResponse:
    booking = get_booking(request.user, booking_id)
    require_allowed(may_act(request.user, booking))
    form = MarginsForm(booking.request.appointment or Appointment(), request.POST)
    try:
        require_valid(form)
        wishes.set_margins(booking_id, by=request.user, margins=form.cleaned_data)
    except BookingError as error:
        return live.answer(request, booking_id, Refusal(error))
    return live.answer(request, booking_id)


@login_required
@require_POST
def settle_unused(request: PageRequest, booking_id: UUID) -> HttpResponse:
    """Passes the words on if a recipient is named, and otherwise dismisses them."""
    get_booking(request.user, booking_id)
    words, recipient = request.POST.get("words", ""), request.POST.get("to")
    try:
        if recipient:
            remarks.pass_on(booking_id, by=request.user, words=words, to=recipient)
        else:
            remarks.dismiss(booking_id, by=request.user, words=words)
    except BookingError as error:
        return live.answer(request, booking_id, Refusal(error))
    return live.answer(request, booking_id)
