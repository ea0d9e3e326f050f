"""Routes that exist only in the demo, where anyone may be anyone."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, wraps
from typing import ParamSpec
from uuid import UUID

import httpx
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from bookings.core.errors import BookingError
from bookings.engine.access import get_booking, may_amend
from bookings.messaging import calendars
from bookings.models import Booking, Notice
from bookings.services import book
from bookings.web import showcase
from bookings.web.forms.words import read_message
from bookings.web.http import PageRequest, calendar_response, next_url, require_allowed
from travelagent.accounts.models import User
from travelagent.demo.people import PEOPLE

PAGE_SIZE = 10

P = ParamSpec("P")


@dataclass(frozen=True)
class Mail:
    notice: Notice
    body: str
    link_label: str
    link: str


def demo_only(view: Callable[P, HttpResponse]) -> Callable[P, HttpResponse]:
    @wraps(view)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        if not settings.DEMO:
            raise Http404
        return view(*args, **kwargs)

    return guarded


@demo_only
@require_POST
def sign_in(request: HttpRequest) -> HttpResponse:
    person = PEOPLE.get(request.POST.get("role", ""))
    if person is None:
        raise Http404("The demo has no such role.")
    user = get_object_or_404(User, email=person.email, is_active=True)
    auth.login(request, user)
    if "text" in request.POST:
        try:
            text = read_message(request.POST)
            return redirect(book.open_booking(by=user, text=text, channel="web"))
        except BookingError as error:
            messages.error(request, str(error))
    if (heading := next_url(request)) and heading != "/":
        return HttpResponseRedirect(heading)
    return redirect("admin:index" if user.has_staff_powers else "bookings:trips")


@demo_only
@require_safe
def mailbox(request: HttpRequest) -> HttpResponse:
    notices = Paginator(Notice.objects.defer("html"), PAGE_SIZE).get_page(request.GET.get("page"))
    mails = [_read(notice) for notice in notices]
    context = {"notices": notices, "mails": mails, "file_name": calendars.FILE_NAME}
    return render(request, "trips/demo/mailbox.html", context)


@demo_only
@require_safe
def attachment(request: HttpRequest, pk: int) -> HttpResponse:
    return calendar_response(get_object_or_404(Notice.objects.exclude(calendar=""), pk=pk).calendar)


@demo_only
@login_required
@require_POST
def arm_failure(request: PageRequest, booking_id: UUID) -> HttpResponse:
    booking = get_booking(request.user, booking_id)
    failure = showcase.FAILURES.get(request.POST.get("failure", ""))
    if failure is None:
        raise Http404("The demo has no such failure.")
    news = _("Armed for the next booking: %(failure)s.") % {"failure": str(failure.label).lower()}
    return _instruct(request, booking, partial(showcase.arm, failure), news)


@demo_only
@login_required
@require_POST
def disrupt(request: PageRequest, booking_id: UUID, pk: int) -> HttpResponse:
    booking = get_booking(request.user, booking_id)
    part = get_object_or_404(booking.reservations, pk=pk)
    require_allowed(may_amend(request.user, part))
    disruption = showcase.DISRUPTIONS.get(request.POST.get("disruption", ""))
    if disruption is None or not showcase.can_disrupt(part):
        raise Http404("The demo has no such disruption.")
    news = _("The airline has done it. The trip shows it once the agent has heard.")
    return _instruct(request, booking, partial(showcase.disrupt, part, disruption), news)


def _instruct(
    request: PageRequest, booking: Booking, tell_sandbox: Callable[[], None], news: str
) -> HttpResponse:
    level = messages.INFO
    try:
        tell_sandbox()
    except httpx.HTTPError:
        level, news = messages.ERROR, _("The sandbox did not accept that. Try again.")
    if request.htmx:
        return render(request, "trips/demo/_armed.html", {"news": news})
    messages.add_message(request, level, news)
    return redirect(booking)


def _read(notice: Notice) -> Mail:
    """Only the closing link is ours. An address in a reason or a hotel's name stays text."""
    body, _newline, last_line = notice.text.strip().rpartition("\n")
    label, site, path = last_line.partition(settings.SITE_URL)
    if not site:
        return Mail(notice, notice.text, "", "")
    return Mail(notice, body, label.rstrip(": "), site + path)
