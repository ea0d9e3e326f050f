from collections.abc import Callable
from typing import Any, TypeVar
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import mixins, status, viewsets
from rest_framework.decorators import action
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from audit.export import export_chain
from audit.keys import AuditKeyError
from bookings.api import idempotency
from bookings.api.pagination import ById, NewestFirst, Ranked
from bookings.api.serializers import bodies
from bookings.api.serializers.booking import BookingSerializer, TravelerSerializer
from bookings.api.serializers.common import ErrorSerializer, Serializer
from bookings.api.serializers.options import (
    OptionQuerySerializer,
    OptionSerializer,
    RecommendationSerializer,
)
from bookings.core.errors import InvalidInputError
from bookings.engine import access
from bookings.engine.visibility import Visibility
from bookings.models import Booking
from bookings.models.cases import Wish
from bookings.services import airline_credits, amendments, book, remarks
from bookings.shopping import results
from bookings.shopping.recommendation import recommend
from travelagent.accounts.authentication import actor
from travelagent.accounts.models import User

F = TypeVar("F", bound=Callable[..., Any])

READ_ERRORS = dict.fromkeys((400, 401, 403, 404, 406, 429, 503), ErrorSerializer)
ERRORS = READ_ERRORS | dict.fromkeys((409, 413, 415), ErrorSerializer)


def post_schema(body: type[Serializer] | None, success: int = 200) -> Callable[[F], F]:
    key = OpenApiParameter(idempotency.HEADER, str, OpenApiParameter.HEADER)
    responses = {success: BookingSerializer, **ERRORS}
    return extend_schema(request=body, responses=responses, parameters=[key])


def list_schema(item: type[Serializer]) -> Callable[[F], F]:
    return extend_schema_view(list=extend_schema(responses={200: item(many=True), **READ_ERRORS}))


@list_schema(TravelerSerializer)
class TravelerViewSet(mixins.ListModelMixin, viewsets.GenericViewSet[User]):
    """Those you can book for: yourself, whoever named you as an arranger, and your guests."""

    queryset = User.objects.none()
    serializer_class = TravelerSerializer
    pagination_class = ById

    def get_queryset(self) -> QuerySet[User]:
        return actor(self.request).people_to_book_for()


@list_schema(BookingSerializer)
class BookingViewSet(mixins.ListModelMixin, viewsets.GenericViewSet[Booking]):
    """Bookings of your own, of those whose trips you approve, or of all if you are staff."""

    queryset = Booking.objects.none()
    serializer_class = BookingSerializer
    pagination_class = NewestFirst

    @property
    def user(self) -> User:
        return actor(self.request)

    def get_queryset(self) -> QuerySet[Booking]:
        return self.serializer_class.preload(access.visible_bookings(self.user))

    def get_object(self) -> Booking:
        try:
            booking_id = UUID(self.kwargs["pk"])
        except ValueError:
            raise Http404 from None
        return access.get_booking(self.user, booking_id)

    def get_serializer_context(self) -> dict[str, Any]:
        viewer = self.request.user  # Nobody, while the schema is drawn.
        own = {"visibility": Visibility(viewer)} if isinstance(viewer, User) else {}
        return {**super().get_serializer_context(), **own}

    @extend_schema(responses={200: BookingSerializer, **READ_ERRORS})
    def retrieve(self, request: Request, pk: str) -> Response:
        """Read a booking. After a POST, repeat this until `busy` is false."""
        return Response(self.get_serializer(self.get_object()).data)

    @post_schema(bodies.NewBookingSerializer, status.HTTP_201_CREATED)
    def create(self, request: Request) -> Response:
        """Start a conversation with a request in plain words."""
        body = self.read(bodies.NewBookingSerializer)
        return self.answer(
            lambda: book.open_booking(
                by=self.user,
                text=body["message"],
                channel="api",
                travelers=self.people(body.get("travelers", [])),
            ),
            status.HTTP_201_CREATED,
        )

    @post_schema(bodies.PartySerializer)
    @action(detail=True, methods=["post"])
    def travelers(self, request: Request, pk: str) -> Response:
        """Say who travels, while nothing has been sent to a supplier."""
        booking, ids = self.booking_id(), self.read(bodies.PartySerializer)["travelers"]
        return self.answer(
            lambda: book.name_travelers(booking, by=self.user, travelers=self.people(ids))
        )

    @post_schema(bodies.NewMessageSerializer)
    @action(detail=True, methods=["post"])
    def messages(self, request: Request, pk: str) -> Response:
        """Answer a question, change the request, or say "stop"."""
        booking, body = self.booking_id(), self.read(bodies.NewMessageSerializer)
        return self.answer(lambda: book.send_message(booking, by=self.user, text=body["message"]))

    @extend_schema(
        parameters=[OptionQuerySerializer],
        responses={200: OptionSerializer(many=True), **READ_ERRORS},
    )
    @action(detail=True, url_path="options", url_name="options", pagination_class=Ranked)
    def all_options(self, request: Request, pk: str) -> Response:
        """Every option that policy and the wishes allow, the best first. Any can be selected."""
        booking, query = self.get_object(), OptionQuerySerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        options: Any = [  # The stubs want a query set, though any sequence can be paged.
            option
            for kind, found in results.on_offer(booking).items()
            if query.validated_data.get("kind", kind) == kind
            for option in found.options
        ]
        page = self.paginate_queryset(options)
        listed = OptionSerializer(page, many=True, context={"booking": booking})
        return self.get_paginated_response(listed.data)

    @extend_schema(responses={200: RecommendationSerializer, **READ_ERRORS})
    @action(detail=True)
    def recommendation(self, request: Request, pk: str) -> Response:
        """The trip that the page puts first, with the reasons for each of its parts."""
        booking = self.get_object()
        trip = recommend(booking, list(results.on_offer(booking).values()))
        return Response(RecommendationSerializer({"trip": trip}, context={"booking": booking}).data)

    @post_schema(bodies.SelectionSerializer)
    @action(detail=True, methods=["post"])
    def selection(self, request: Request, pk: str) -> Response:
        """Choose a plan's options, or at most one of each kind, for a quote. Nothing is bought."""
        booking, body = self.booking_id(), self.read(bodies.SelectionSerializer)
        return self.answer(lambda: book.select_options(booking, by=self.user, **body))

    @post_schema(bodies.CreditChoiceSerializer)
    @action(detail=True, methods=["post"])
    def credit(self, request: Request, pk: str) -> Response:
        """Quote again, with the travelers' airline credits or without them."""
        booking, body = self.booking_id(), self.read(bodies.CreditChoiceSerializer)
        digest, use = body["quote"], body["use"]
        return self.answer(
            lambda: airline_credits.choose_credit(booking, by=self.user, digest=digest, use=use)
        )

    @post_schema(bodies.QuoteConfirmationSerializer)
    @action(detail=True, methods=["post"])
    def confirmation(self, request: Request, pk: str) -> Response:
        """Consent to a quote. Booking starts at once, or as soon as it is approved."""
        booking, body = self.booking_id(), self.read(bodies.QuoteConfirmationSerializer)
        digest, names = body["quote"], body.get("ticket_names")
        return self.answer(
            lambda: book.confirm_quote(booking, by=self.user, digest=digest, names_shown=names)
        )

    @post_schema(bodies.DecisionSerializer)
    @action(detail=True, methods=["post"])
    def approval(self, request: Request, pk: str) -> Response:
        """Approve or reject someone else's quote."""
        booking, body = self.booking_id(), self.read(bodies.DecisionSerializer)
        digest = body.pop("quote")
        return self.answer(
            lambda: book.decide_approval(booking, by=self.user, digest=digest, **body)
        )

    @post_schema(bodies.CancellationRequestSerializer)
    @action(detail=True, methods=["post"], url_path="cancellation-quote")
    def cancellation_quote(self, request: Request, pk: str) -> Response:
        """Ask the suppliers what cancelling would bring back. Nothing is cancelled."""
        booking, body = self.booking_id(), self.read(bodies.CancellationRequestSerializer)
        parts = body.get("reservations", ())
        return self.answer(
            lambda: amendments.quote_cancellation(booking, by=self.user, parts=parts)
        )

    @post_schema(bodies.ConfirmationSerializer)
    @action(detail=True, methods=["post"])
    def cancellation(self, request: Request, pk: str) -> Response:
        """Consent to the cancellation quote."""
        booking, body = self.booking_id(), self.read(bodies.ConfirmationSerializer)
        return self.answer(
            lambda: amendments.confirm_cancellation(booking, by=self.user, digest=body["quote"])
        )

    @post_schema(bodies.ChangeRequestSerializer)
    @action(detail=True, methods=["post"])
    def change(self, request: Request, pk: str) -> Response:
        """Find other flights or nights for one reservation. Select and confirm as for a trip."""
        booking, body = self.booking_id(), self.read(bodies.ChangeRequestSerializer)
        part = body.pop("reservation")
        if "check_in" in body:
            return self.answer(
                lambda: amendments.change_nights(booking, by=self.user, part=part, **body)
            )
        days = {at: body[name] for at, name in enumerate(bodies.FLIGHT_DAYS) if name in body}
        return self.answer(
            lambda: amendments.change_flights(booking, by=self.user, part=part, days=days)
        )

    @post_schema(bodies.AdditionSerializer)
    @action(detail=True, methods=["post"])
    def addition(self, request: Request, pk: str) -> Response:
        """Find a flight or a room to add to a booked trip. Select and confirm as for a trip."""
        booking, body = self.booking_id(), self.read(bodies.AdditionSerializer)
        return self.answer(lambda: amendments.add_part(booking, by=self.user, **body))

    @post_schema(bodies.DeskRequestSerializer)
    @action(detail=True, methods=["post"], url_path="desk-request")
    def desk_request(self, request: Request, pk: str) -> Response:
        """Ask the travel desk to cancel or change what the agent cannot. Each part gets a Case."""
        booking, body = self.booking_id(), self.read(bodies.DeskRequestSerializer)
        parts, wish = body["reservations"], Wish(body["wish"])
        return self.answer(
            lambda: amendments.ask_desk(
                booking, by=self.user, parts=parts, wish=wish, note=body["note"]
            )
        )

    @post_schema(bodies.UnusedWordsSerializer)
    @action(detail=True, methods=["post"], url_path="remarks", url_name="remarks")
    def pass_on(self, request: Request, pk: str) -> Response:
        """Pass on words that were not used. It is a request, and no promise."""
        booking, body = self.booking_id(), self.read(bodies.UnusedWordsSerializer)
        return self.answer(lambda: remarks.pass_on(booking, by=self.user, **body))

    @post_schema(bodies.DismissalSerializer)
    @action(detail=True, methods=["post"])
    def dismissal(self, request: Request, pk: str) -> Response:
        """Dismiss words that were not used, or withdraw them before a supplier is sent them."""
        booking, body = self.booking_id(), self.read(bodies.DismissalSerializer)
        return self.answer(lambda: remarks.dismiss(booking, by=self.user, **body))

    @post_schema(None)
    @action(detail=True, methods=["post"])
    def withdrawal(self, request: Request, pk: str) -> Response:
        """Drop an open change or cancellation quote, and keep the trip as it is."""
        booking = self.booking_id()
        return self.answer(lambda: amendments.keep_trip(booking, by=self.user))

    @extend_schema(responses={200: OpenApiTypes.OBJECT, **READ_ERRORS})
    @action(detail=True)
    def audit(self, request: Request, pk: str) -> Response:
        """The booking's evidence, for compliance officers. The download is itself audited."""
        booking = self.get_object()
        if not self.user.has_perm("audit.view_chain"):
            raise PermissionDenied(
                "Only compliance officers can download audit evidence, "
                "and only with a token that has staff powers."
            )
        try:
            return Response(export_chain(booking.chain, by=self.user))
        except AuditKeyError as error:
            refusal = {"code": "audit_key_unavailable", "detail": str(error)}
            return Response(refusal, status.HTTP_503_SERVICE_UNAVAILABLE)

    def booking_id(self) -> UUID:
        return self.get_object().pk

    def people(self, ids: list[int]) -> list[User]:
        known = self.user.people_to_book_for().in_bulk(ids) if ids else {}
        if not known.keys() >= set(ids):
            raise InvalidInputError("unknown_traveler", "You cannot book for one of those ids.")
        return [known[person_id] for person_id in ids]

    def read(self, shape: type[Serializer]) -> dict[str, Any]:
        body = shape(data=self.request.data)
        body.is_valid(raise_exception=True)
        return dict(body.validated_data)

    def answer(self, act: Callable[[], Booking], code: int = status.HTTP_200_OK) -> Response:
        # Serialised before the commit, so the answer shows this change and no worker's.
        return idempotency.once(
            self.request, lambda: Response(self.get_serializer(act()).data, code)
        )
