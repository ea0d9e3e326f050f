"""Answers a trip page's poll with one query, when nothing has changed.

Each full render gives the page a token. It signs the session, what the page then showed, the
booking's version, and the length of the people's audit chain, which grows whenever a name, a role
or an arranger changes. While all of those are the same, the viewer's access and the page are too.
Any other poll goes on to the ordinary view, with its checks.
"""

from collections.abc import Sequence
from datetime import timedelta
from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.contrib.sessions.models import Session
from django.core.signing import BadSignature, TimestampSigner
from django.db.models import Exists, Subquery
from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin

from audit.models import Chain
from bookings.models import Booking
from travelagent.accounts.hooks import PEOPLE_CHAIN

TOKEN_LIFETIME = timedelta(minutes=1)
"""A full render then finds what no version records, such as a deadline or an overlapping trip."""

_PEOPLE_EVENTS = Chain.objects.filter(name=PEOPLE_CHAIN).values_list("length", flat=True)


def count_people_events() -> int | None:
    return _PEOPLE_EVENTS.first()


def issue_token(
    request: HttpRequest, booking: Booking, people_events: int | None, shown: Sequence[str]
) -> str:
    """Both counts must have been read before the page was rendered."""
    return _signer(request, booking.pk, booking.version, people_events, *shown).sign("")


class UnchangedPollMiddleware(MiddlewareMixin):
    """It comes before the sign-in middleware, which would load the session and the user."""

    def process_view(
        self, request: HttpRequest, view: Any, args: Any, kwargs: dict[str, Any]
    ) -> HttpResponse | None:
        assert request.resolver_match is not None
        is_poll = request.resolver_match.view_name == "bookings:changes" and request.method == "GET"
        if not (is_poll and _is_unchanged(request, kwargs["booking_id"])):
            return None
        response = HttpResponse(status=HTTPStatus.NO_CONTENT)
        add_never_cache_headers(response)
        return response


def _is_unchanged(request: HttpRequest, booking_id: UUID) -> bool:
    *fingerprints, token = request.GET.getlist("seen") or [""]
    session_key = request.session.session_key or ""
    if not (token and session_key.isalnum()):
        return False
    signed_in = Exists(Session.objects.filter(pk=session_key))
    row = Booking.objects.filter(signed_in, pk=booking_id).order_by()
    for counts in row.values_list("version", Subquery(_PEOPLE_EVENTS)):
        signer = _signer(request, booking_id, *counts, request.GET.get("after"), *fingerprints)
        try:
            signer.unsign(token, max_age=TOKEN_LIFETIME)
        except BadSignature:
            return False
        return True
    return False


def _signer(request: HttpRequest, *signed: object) -> TimestampSigner:
    """Everything is in the salt, so the token itself tells nothing but its age."""
    return TimestampSigner(salt=repr((__name__, request.session.session_key, *signed)))
