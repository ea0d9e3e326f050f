"""My trips, and the box that starts another."""

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Count, Min
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from audit.disclosure import notice_text
from bookings.core.errors import BookingError
from bookings.engine.access import own_bookings
from bookings.services import book
from bookings.services.airline_credits import usable_credits
from bookings.web.forms.travelers import TravelersForm
from bookings.web.forms.words import read_message
from bookings.web.http import PageRequest, status_of
from bookings.web.views.inbox import waiting_for

PAGE_SIZE = 12


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def my_trips(request: PageRequest) -> HttpResponse:
    user, refusal = request.user, None
    who = TravelersForm(user, request.POST)
    if request.method == "POST":
        try:
            text, travelers = read_message(request.POST), who.travelers()
            booking = book.open_booking(by=user, text=text, channel="web", travelers=travelers)
            return redirect(booking)
        except BookingError as error:
            refusal = error
    mine = own_bookings(user).select_related("quote", "traveler")
    mine = mine.prefetch_related("companions", "reservations__steps")
    context = {
        "notice": notice_text(),
        "error": refusal,
        "who": who,
        "credits": usable_credits(user).aggregate(count=Count("pk"), expiry=Min("expires_on")),
        "draft": request.POST.get("text", ""),
        "trips": Paginator(mine, PAGE_SIZE).get_page(request.GET.get("page")),
        "approvals": Paginator(waiting_for(user), PAGE_SIZE).get_page(request.GET.get("approvals")),
    }
    return render(request, "trips/home.html", context, status=status_of(refusal))
