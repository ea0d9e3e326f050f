"""My trips, and the box that starts another."""

from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count, Min
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from audit.disclosure import notice_text
from bookings.core.errors import BookingError, NotAllowedError
from bookings.engine.access import get_booking
from bookings.services import book
from bookings.services.airline_credits import usable_credits
from bookings.web.forms.search import SearchForm
from bookings.web.forms.travelers import TravelersForm
from bookings.web.forms.words import read_message
from bookings.web.http import PageRequest, status_of
from bookings.web.presenters.trip_list import PAGE_SIZE, list_trips
from bookings.web.views.inbox import waiting_for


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
    search = SearchForm(request.GET)
    context = {
        "notice": notice_text(),
        "error": refusal,
        "who": who,
        "credits": usable_credits(user).aggregate(count=Count("pk"), expiry=Min("expires_on")),
        "draft": request.POST.get("text", ""),
        "search": search,
        "trips": list_trips(user, sought=search.sought, page_number=request.GET.get("page")),
        "draft_days": settings.DRAFT_DAYS,
        "approvals": Paginator(waiting_for(user), PAGE_SIZE).get_page(request.GET.get("approvals")),
    }
    return render(request, "trips/home.html", context, status=status_of(refusal))


@login_required
@require_GET
def find_travelers(request: PageRequest) -> HttpResponse:
    """The boxes of the picker, for what has been typed into its search."""
    sought = SearchForm({"q": request.GET.get("person", "")}).sought
    who = TravelersForm(request.user, request.GET, sought=sought)
    return render(request, "trips/_people.html", {"who": who})


@login_required
@require_POST
def book_again(request: PageRequest, booking_id: UUID) -> HttpResponse:
    earlier = get_booking(request.user, booking_id)
    try:
        return redirect(book.book_again(earlier, by=request.user))
    except NotAllowedError as error:
        raise PermissionDenied(str(error)) from None
    except BookingError as error:
        messages.error(request, str(error))
        return redirect(earlier)
