"""Leaves out the hotel in one city of a plan, or puts it back."""

from uuid import UUID

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bookings.core.errors import BookingError, ConflictError, InvalidInputError
from bookings.engine.access import get_booking, may_act
from bookings.services import book
from bookings.web import live
from bookings.web.http import PageRequest, require_allowed, require_valid
from travelagent.domain.trips import TripKind, TripRequest


class StopForm(forms.Form):
    city = forms.CharField(max_length=200)
    hotel = forms.BooleanField(required=False)


@login_required
@require_POST
def set_hotel(request: PageRequest, booking_id: UUID) -> HttpResponse:
    booking, form = get_booking(request.user, booking_id), StopForm(request.POST)
    require_allowed(may_act(request.user, booking))
    try:
        require_valid(form)
        changed = _with_hotel(booking.request, **form.cleaned_data)
        book.submit_request(booking_id, by=request.user, request=changed)
    except BookingError as error:
        return live.answer(request, booking_id, live.Refusal(error))
    return live.answer(request, booking_id)


def _with_hotel(request: TripRequest, *, city: str, hotel: bool) -> TripRequest:
    if all(stop.place.full_name != city for stop in request.stops):
        raise ConflictError("no_such_stop", _("This trip no longer stops in that city."))
    stops = tuple(
        stop.replace(hotel=hotel) if stop.place.full_name == city else stop
        for stop in request.stops
    )
    if request.kind is TripKind.HOTEL and not any(stop.hotel for stop in stops):
        raise InvalidInputError("nothing_to_book", _("That would leave nothing to book."))
    return request.replace(stops=stops)
