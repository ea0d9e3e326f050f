"""Relays suppliers' pictures of hotels, so that a traveler's browser contacts nobody else."""

from http import HTTPStatus
from threading import BoundedSemaphore
from typing import cast

from csp.constants import NONE
from csp.decorators import csp
from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.core.signing import BadSignature, Signer
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.cache import patch_cache_control
from django.views.decorators.http import require_safe

from bookings.providers import gateway
from travelagent.domain.offers import HotelOffer
from travelagent.suppliers.protocols import HotelSupplier

BROWSER_KEEPS_SECONDS = 7 * 24 * 3600
QUEUE_SECONDS = 1

# A slow picture host must not tie up every thread that serves pages.
_fetching = BoundedSemaphore(max(settings.WEB_THREADS // 2, 1))


def address_of(offer: HotelOffer) -> str:
    """It is signed, so that only what a supplier's search gave is ever fetched."""
    token = Signer(salt=__name__).sign_object([offer.supplier, offer.picture])
    return reverse("bookings:picture", args=[token])


@login_required
@require_safe
@csp({"default-src": [NONE], "sandbox": True})  # type: ignore[arg-type]
def show(request: HttpRequest, token: str) -> HttpResponse:
    try:
        supplier, address = Signer(salt=__name__).unsign_object(token)
    except BadSignature:
        raise Http404 from None
    if not _fetching.acquire(timeout=QUEUE_SECONDS):
        return HttpResponse(status=HTTPStatus.SERVICE_UNAVAILABLE)
    try:
        picture = cast(HotelSupplier, gateway.supplier(supplier)).pictures.fetch(address)
    finally:
        _fetching.release()
    if picture is None:
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    response = HttpResponse(picture.content, content_type=picture.media_type)
    patch_cache_control(response, private=True, max_age=BROWSER_KEEPS_SECONDS)
    return response
