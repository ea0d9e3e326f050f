"""The shapes of the API's requests and answers."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from bookings import searches
from bookings.models import Approval, Booking, Message
from bookings.models.saga import CHECKING
from bookings.services import MAX_REASON_LENGTH
from bookings.states import Kind, State
from policy.engine import Outcome
from travelagent.assistant import MAX_MESSAGE_LENGTH
from travelagent.domain.seats import Seats
from travelagent.suppliers.protocols import Status

KINDS = [Kind.FLIGHT.value, Kind.HOTEL.value]
POLICY_LABELS = [each.value for each in Outcome if each is not Outcome.HIDDEN]
STATUSES = [each.value for each in Status if each not in (Status.PENDING, Status.QUEUED)] + [
    CHECKING
]

Serializer = serializers.Serializer[Any]


class NewMessageSerializer(Serializer):
    message = serializers.CharField(max_length=MAX_MESSAGE_LENGTH)


class SelectionSerializer(Serializer):
    options = serializers.ListField(
        child=serializers.CharField(max_length=64), min_length=1, max_length=10
    )
    reason = serializers.CharField(
        max_length=MAX_REASON_LENGTH, default="", allow_blank=True, help_text="Where policy asks."
    )
    ground = serializers.CharField(
        max_length=200, default=None, allow_null=True, help_text="One of the option's `grounds`."
    )
    answers = serializers.DictField(
        child=serializers.CharField(max_length=200),
        default=dict,
        help_text="To the policy's questions, by key.",
    )


class ConfirmationSerializer(Serializer):
    quote = serializers.CharField(max_length=128, help_text="The quote's digest.")


class DecisionSerializer(ConfirmationSerializer):
    decision = serializers.ChoiceField(Approval.Decision.values)
    comment = serializers.CharField(max_length=MAX_REASON_LENGTH, default="", allow_blank=True)


class ErrorSerializer(Serializer):
    code = serializers.CharField()
    detail = serializers.CharField()


class MoneySerializer(Serializer):
    amount = serializers.CharField()
    currency = serializers.CharField()


class MessageSerializer(Serializer):
    speaker = serializers.ChoiceField(Message.Speaker.values)
    text = serializers.CharField()
    generated = serializers.BooleanField(help_text="A language model wrote it.")
    buttons = serializers.SerializerMethodField(help_text="Send one as the next message.")

    def get_buttons(self, message: Message) -> list[str]:
        return [each.label for each in message.buttons]


class FindingSerializer(Serializer):
    rule = serializers.CharField()
    explanation = serializers.CharField()


class OptionSerializer(Serializer):
    id = serializers.UUIDField()
    kind = serializers.ChoiceField(KINDS, source="offer.kind")
    name = serializers.CharField(source="offer.name")
    price = MoneySerializer(source="offer.price")
    refundable = serializers.BooleanField(source="offer.refundable")
    holdable = serializers.BooleanField(source="offer.holdable")
    policy = serializers.ChoiceField(POLICY_LABELS, source="verdict.outcome")
    findings = FindingSerializer(source="verdict.findings", many=True)
    grounds = serializers.ListField(child=serializers.CharField(), source="verdict.grounds")
    preferred = serializers.BooleanField(source="verdict.preferred")
    details = serializers.DictField(source="offer.facts", help_text="Flights, or room and dates.")


class QuoteSerializer(Serializer):
    digest = serializers.CharField()
    total = MoneySerializer()
    terms = serializers.ListField(child=serializers.CharField())
    policy = serializers.ChoiceField(POLICY_LABELS, source="verdict.outcome")
    findings = FindingSerializer(source="verdict.findings", many=True)
    policy_version = serializers.IntegerField(source="verdict.version")


class CancellationQuoteSerializer(Serializer):
    digest = serializers.CharField()
    refund = MoneySerializer()
    penalty = MoneySerializer()


class ReservationSerializer(Serializer):
    kind = serializers.ChoiceField(KINDS)
    name = serializers.CharField(source="offer.name")
    status = serializers.ChoiceField(STATUSES, source="shown_status")
    reference = serializers.CharField(source="record.reference", allow_null=True)
    supplier = serializers.CharField()
    seats = serializers.ChoiceField(
        [each.value for each in Seats],
        source="shown_seats",
        allow_null=True,
        help_text="While it stands: whether the airline or hotel has confirmed it.",
    )


class SpendSerializer(Serializer):
    flight_searches = serializers.IntegerField()
    hotel_searches = serializers.IntegerField()
    cost = MoneySerializer()


class BookingSerializer(Serializer):
    id = serializers.UUIDField()
    state = serializers.ChoiceField(State.values)
    busy = serializers.BooleanField(help_text="Ask again until this is false.")
    created_at = serializers.DateTimeField()
    request = serializers.DictField(source="request.to_json", help_text="What was understood.")
    messages = MessageSerializer(many=True)
    options = OptionSerializer(source="shown_options", many=True)
    quote = QuoteSerializer(source="standing_quote", allow_null=True)
    cancellation_quote = CancellationQuoteSerializer(allow_null=True, default=None)
    reservations = serializers.SerializerMethodField()
    open_cases = serializers.SerializerMethodField()
    search_spend = serializers.SerializerMethodField()

    @extend_schema_field(ReservationSerializer(many=True))
    def get_reservations(self, booking: Booking) -> Any:
        placed = [each for each in booking.all_reservations() if each.offer and each.shown_status]
        return ReservationSerializer(placed, many=True).data

    def get_open_cases(self, booking: Booking) -> int:
        return booking.cases.filter(closed_at=None).count()

    @extend_schema_field(SpendSerializer)
    def get_search_spend(self, booking: Booking) -> Any:
        return SpendSerializer(searches.spend_of(booking)).data
