from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from bookings.api.serializers.common import ErrorSerializer
from bookings.api.serializers.extras import ExtrasListSerializer, ExtrasQuerySerializer
from bookings.api.views import READ_ERRORS
from bookings.core.errors import ConflictError
from bookings.engine import access
from bookings.models import ExtrasListing
from bookings.services.extras import list_extras
from travelagent.accounts.authentication import actor

UNANSWERED = {
    "code": "extras_unavailable",
    "detail": "The supplier did not list its seats and bags. Ask again, or select without them.",
}


class ExtrasView(APIView):
    @extend_schema(
        parameters=[ExtrasQuerySerializer],
        responses={
            **dict.fromkeys((200, 202), ExtrasListSerializer),
            **READ_ERRORS,
            409: ErrorSerializer,
        },
    )
    def get(self, request: Request, pk: UUID) -> Response:
        """An option's seats and bags. While the supplier is asked it answers 202: ask again."""
        user = actor(request)
        booking = get_object_or_404(access.visible_bookings(user), pk=pk)
        query = ExtrasQuerySerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        listed = list_extras(booking, by=user, option_id=query.validated_data["option"])
        if listed.status == ExtrasListing.Status.GONE:
            raise ConflictError("stale_option", "The supplier no longer has that option.")
        if listed.status == ExtrasListing.Status.FAILED:
            return Response(UNANSWERED, status.HTTP_503_SERVICE_UNAVAILABLE)
        body = ExtrasListSerializer(listed).data
        if listed.status in ExtrasListing.PENDING:
            return Response(body, status.HTTP_202_ACCEPTED, headers={"Retry-After": "1"})
        return Response(body)
