from http import HTTPStatus

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt

from bookings.webhooks import events
from travelagent.suppliers.duffel import webhooks

STATUSES = {
    webhooks.BadSignatureError.code: HTTPStatus.FORBIDDEN,
    webhooks.StaleSignatureError.code: HTTPStatus.FORBIDDEN,
    webhooks.OversizedEventError.code: HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
}


@csrf_exempt
def duffel(request: HttpRequest) -> HttpResponse:
    """The signature stands in for a session and a CSRF token."""
    if request.method != "POST":
        refusal = {"code": "method_not_allowed", "detail": "Events are sent with POST."}
        status = HTTPStatus.METHOD_NOT_ALLOWED
        return JsonResponse(refusal, status=status, headers={"Allow": "POST"})
    signature = request.headers.get(webhooks.SIGNATURE_HEADER, "")
    try:
        body = request.read(webhooks.MAX_BODY_BYTES + 1)
        event = webhooks.read_event(body, signature, settings.DUFFEL_WEBHOOK_SECRET, timezone.now())
    except webhooks.WebhookError as error:
        status = STATUSES.get(error.code, HTTPStatus.BAD_REQUEST)
        return JsonResponse({"code": error.code, "detail": str(error)}, status=status)
    events.receive("duffel", event_id=event.id, event_type=event.type, record_id=event.order_id)
    return JsonResponse({"received": event.id})
