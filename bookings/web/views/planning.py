"""The plain form that starts a trip, or corrects what was understood."""

from contextlib import suppress
from http import HTTPStatus
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods

from audit.disclosure import notice_text
from bookings.core.errors import BookingError
from bookings.engine.access import get_booking, may_act
from bookings.services import book
from bookings.web.forms.request import RequestForm
from bookings.web.forms.travelers import TravelersForm
from bookings.web.http import PageRequest, require_allowed, status_of
from travelagent.accounts.models import User
from travelagent.domain.places import UnknownAirportError, place_of_airport, suggest_places
from travelagent.domain.trips import TripRequest


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def plan_trip(request: PageRequest, booking_id: UUID | None = None) -> HttpResponse:
    booking = get_booking(request.user, booking_id) if booking_id else None
    require_allowed(booking is None or may_act(request.user, booking))
    earlier = booking.request if booking else _from_home(request.user)
    data = request.POST if request.method == "POST" else None
    form, who = RequestForm(earlier, data), TravelersForm(request.user, data)
    status = HTTPStatus.BAD_REQUEST if form.errors else HTTPStatus.OK
    if form.is_valid():
        try:
            planned = book.submit_request(
                booking_id, by=request.user, request=form.trip_request(), travelers=who.travelers()
            )
            return redirect(planned)
        except BookingError as error:
            status = status_of(error)
            form.add_error(None, str(error))
    context = {"form": form, "who": who, "booking": booking, "notice": notice_text()}
    return render(request, "trips/plan.html", context, status=status)


@login_required
@require_GET
def places(request: PageRequest) -> HttpResponse:
    """The options of a datalist. htmx sends what was typed under the input's own name."""
    typed = request.GET.get(request.htmx.trigger_name or "q", "")
    return render(request, "trips/_places.html", {"places": suggest_places(typed)})


def _from_home(traveler: User) -> TripRequest:
    with suppress(UnknownAirportError):
        return TripRequest(origin=place_of_airport(traveler.home_airport))
    return TripRequest()
