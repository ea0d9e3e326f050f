"""What the views share: their request, and how a refusal or a `next` address is answered."""

from http import HTTPStatus

from django.core.exceptions import PermissionDenied
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django_htmx.middleware import HtmxDetails

from bookings.core.errors import BookingError, ConflictError, InvalidInputError, NotAllowedError
from bookings.messaging import calendars
from travelagent.accounts.models import User


class PageRequest(HttpRequest):
    """A request that has passed `login_required`."""

    user: User
    htmx: HtmxDetails


def require_valid(form: BaseForm) -> None:
    """Make a form's complaints a refusal like any other."""
    if not form.is_valid():
        complaints = (str(error) for errors in form.errors.values() for error in errors)
        raise InvalidInputError("invalid", " ".join(complaints))


def require_allowed(allowed: bool) -> None:
    if not allowed:
        raise PermissionDenied(_("Only the traveler or their arranger can do that."))


def status_of(error: BookingError | None) -> HTTPStatus:
    """Someone who may not act at all gets the 403 page, since they have no input worth keeping."""
    if isinstance(error, NotAllowedError):
        raise PermissionDenied(str(error))
    if isinstance(error, ConflictError):
        return HTTPStatus.CONFLICT
    return HTTPStatus.BAD_REQUEST if error else HTTPStatus.OK


def calendar_response(calendar: str) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=calendars.FILE_NAME)
    return HttpResponse(
        calendar,
        content_type=f"{calendars.MEDIA_TYPE}; charset=utf-8",
        headers={"Content-Disposition": disposition},
    )


def next_url(request: HttpRequest) -> str | None:
    """Where the visitor was heading, if that is on this site."""
    url = request.POST.get("next") or request.GET.get("next")
    return url if url_has_allowed_host_and_scheme(url, {request.get_host()}) else None
