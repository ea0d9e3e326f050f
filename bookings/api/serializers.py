"""The shapes of the API's requests and answers."""

from datetime import datetime
from typing import Any

from django.conf import settings
from django.db.models import Prefetch, QuerySet
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from bookings.core.products import PRODUCTS
from bookings.core.states import State
from bookings.engine.visibility import Withheld
from bookings.models import Approval, Booking, Case, Listing, Message, Quote
from bookings.models.booking import CHOOSING
from bookings.models.cases import Wish
from bookings.models.saga import CHECKING
from bookings.quotes.double_booking import Overlap, overlaps_seen_by
from bookings.quotes.party import MAX_PARTY, quoted_names
from bookings.services.book import MAX_REASON_LENGTH
from bookings.servicing.desk_requests import MAX_NOTE_LENGTH
from bookings.shopping import searches
from bookings.shopping.plans.showing import shown_plans
from bookings.summary.parts import Part
from bookings.summary.status import PartStatus
from bookings.summary.trip import TripSummary
from policy.engine import Outcome
from travelagent.assistant import MAX_MESSAGE_LENGTH
from travelagent.domain.seats import Seats
from travelagent.suppliers.protocols import Status

KINDS = [str(kind) for kind in PRODUCTS]
POLICY_LABELS = [outcome.value for outcome in Outcome if outcome is not Outcome.HIDDEN]
_NEVER_SHOWN = (Status.PENDING, Status.QUEUED, Status.EXCHANGED)
STATUSES = [*(status.value for status in Status if status not in _NEVER_SHOWN), CHECKING]

MAX_ID = 2**63 - 1
FLIGHT_DAYS = ("depart_date", "return_date")

Serializer = serializers.Serializer[Any]


class NewMessageSerializer(Serializer):
    message = serializers.CharField(max_length=MAX_MESSAGE_LENGTH)


def _travelers(**options: Any) -> serializers.ListField:
    return serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=MAX_ID),
        min_length=1,
        max_length=MAX_PARTY,
        help_text="Ids from `travelers/`. The first one's home airport and time zone apply.",
        **options,
    )


class NewBookingSerializer(NewMessageSerializer):
    travelers = _travelers(required=False)


class PartySerializer(Serializer):
    travelers = _travelers()


class CancellationRequestSerializer(Serializer):
    reservations = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=MAX_ID),
        min_length=1,
        max_length=100,
        required=False,
        help_text="Their ids. Left out: all that you may cancel.",
    )


class DeskRequestSerializer(Serializer):
    reservations = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=MAX_ID), min_length=1, max_length=100
    )
    wish = serializers.ChoiceField(Wish.values)
    note = serializers.CharField(
        max_length=MAX_NOTE_LENGTH, default="", allow_blank=True, help_text="For the desk to read."
    )


class ChangeRequestSerializer(Serializer):
    reservation = serializers.IntegerField(min_value=1, max_value=MAX_ID)
    depart_date = serializers.DateField(required=False, help_text="For a ticket's first journey.")
    return_date = serializers.DateField(required=False, help_text="For its second.")
    check_in = serializers.DateField(required=False, help_text="For a room, with `check_out`.")
    check_out = serializers.DateField(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        given = attrs.keys() - {"reservation"}
        if given != {"check_in", "check_out"} and not set() < given <= set(FLIGHT_DAYS):
            raise serializers.ValidationError(
                "Give depart_date, return_date or both; or else check_in and check_out."
            )
        return attrs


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

    def validate_answers(self, answers: dict[str, str]) -> dict[str, str]:
        for key in answers:
            serializers.CharField(max_length=200).run_validation(key)
        return answers


class ConfirmationSerializer(Serializer):
    quote = serializers.CharField(max_length=128, help_text="The quote's digest.")


class QuoteConfirmationSerializer(ConfirmationSerializer):
    ticket_names = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        max_length=MAX_PARTY,
        help_text="The quote's, as you showed them. It is refused if one has been edited since.",
    )


class DecisionSerializer(ConfirmationSerializer):
    decision = serializers.ChoiceField(Approval.Decision.values)
    comment = serializers.CharField(max_length=MAX_REASON_LENGTH, default="", allow_blank=True)


class ErrorSerializer(Serializer):
    code = serializers.CharField()
    detail = serializers.CharField()

    def get_fields(self) -> dict[str, Any]:
        # Declared as an attribute, it would hide the serializer's own `fields`.
        faults = serializers.DictField(
            child=serializers.ListField(child=serializers.CharField()),
            required=False,
            help_text="With the code `invalid`: what is wrong with each field.",
        )
        return {**super().get_fields(), "fields": faults}


class MoneySerializer(Serializer):
    amount = serializers.CharField()
    currency = serializers.CharField()


class MessageSerializer(Serializer):
    speaker = serializers.ChoiceField(Message.Speaker.values)
    text = serializers.SerializerMethodField()
    generated = serializers.BooleanField(help_text="A language model wrote it.")
    buttons = serializers.SerializerMethodField(help_text="Send one as the next message.")

    def get_text(self, message: Message) -> str:
        withheld: Withheld = self.context["withheld"]
        return withheld.from_message(message)

    def get_buttons(self, message: Message) -> list[str]:
        return [button.label for button in message.buttons]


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


class LocalTimeField(serializers.DateTimeField):
    """With the UTC offset of its own airport."""

    def enforce_timezone(self, value: datetime) -> datetime:
        return value


class PlanPartSerializer(Serializer):
    option = serializers.UUIDField(
        source="option.pk", allow_null=True, help_text="Null for what is booked already."
    )
    kind = serializers.ChoiceField(KINDS, source="planned.offer.kind")
    name = serializers.CharField(source="planned.offer.name")
    cost = MoneySerializer(source="planned.cost", help_text="For all who need it.")


class PlanJourneySerializer(Serializer):
    option = serializers.UUIDField(source="part.option.pk", allow_null=True)
    origin = serializers.CharField(source="flights.first.origin")
    destination = serializers.CharField(source="flights.last.destination")
    departs_at = LocalTimeField(source="leg.departs_at")
    arrives_at = LocalTimeField(source="leg.arrives_at")


class PlanDaySerializer(Serializer):
    date = serializers.DateField()
    city = serializers.CharField(allow_null=True, help_text="Where it ends. Null in the air.")
    flights = PlanJourneySerializer(source="journeys", many=True)
    hotel = serializers.CharField(
        source="room.planned.offer.name", allow_null=True, help_text="For the night that follows."
    )


class PlanSerializer(Serializer):
    label = serializers.CharField(  # type: ignore[assignment]
        source="plan.label", help_text="`cheapest`, `most convenient`, or both joined by `and`."
    )
    total = MoneySerializer(source="plan.total", help_text="For the whole party.")
    due_at_hotels = MoneySerializer(source="plan.due_at_hotels", many=True)
    options = serializers.ListField(
        child=serializers.UUIDField(), source="option_ids", help_text="Select exactly these."
    )
    policy = serializers.ChoiceField(POLICY_LABELS, source="plan.verdict.outcome")
    findings = FindingSerializer(source="plan.verdict.findings", many=True)
    costs = PlanPartSerializer(source="parts", many=True)
    days = PlanDaySerializer(many=True)


class OtherTripSerializer(Serializer):
    id = serializers.UUIDField(source="trip.pk")
    name = serializers.CharField(source="trip")
    state = serializers.ChoiceField(State.values, source="trip.state")
    first_day = serializers.DateField()
    last_day = serializers.DateField()
    url = serializers.SerializerMethodField(help_text="Its page.")

    def get_url(self, overlap: Overlap) -> str:
        return f"{settings.SITE_URL}{overlap.trip.get_absolute_url()}"


class OverlapSerializer(Serializer):
    traveler = serializers.IntegerField(source="traveler.pk")
    trip = serializers.SerializerMethodField(help_text="Null if you may not see it.")

    @extend_schema_field(OtherTripSerializer(allow_null=True))
    def get_trip(self, overlap: Overlap) -> Any:
        return OtherTripSerializer(overlap).data if overlap.is_visible else None


class QuoteSerializer(Serializer):
    digest = serializers.CharField()
    total = MoneySerializer()
    terms = serializers.ListField(child=serializers.CharField())
    policy = serializers.ChoiceField(POLICY_LABELS, source="verdict.outcome")
    findings = FindingSerializer(source="verdict.findings", many=True)
    policy_version = serializers.IntegerField(source="verdict.version")
    overlaps = serializers.SerializerMethodField(
        help_text="Until it is bought: its travelers' other trips, booked or pending, on its days."
    )
    ticket_names = serializers.SerializerMethodField(
        help_text="As confirmed, or else as they would be ticketed now."
    )

    def get_ticket_names(self, quote: Quote) -> list[str]:
        return quoted_names(self.context["booking"])

    @extend_schema_field(OverlapSerializer(many=True))
    def get_overlaps(self, quote: Quote) -> Any:
        return OverlapSerializer(self.context["overlaps"].get(quote.booking_id, []), many=True).data


class CancellationLineSerializer(Serializer):
    reservation = serializers.IntegerField()
    name = serializers.CharField()
    void = serializers.BooleanField(source="terms.void")
    refund = MoneySerializer(source="terms.refund")
    credit = MoneySerializer(source="terms.credit")
    penalty = MoneySerializer(source="terms.penalty")
    valid_until = serializers.DateTimeField(source="terms.valid_until", allow_null=True)


class CancellationQuoteSerializer(Serializer):
    digest = serializers.CharField()
    refund = MoneySerializer(help_text="What comes back as money.")
    credit = MoneySerializer(help_text="What comes back as airline credit.")
    penalty = MoneySerializer(help_text="What is lost.")
    lines = CancellationLineSerializer(many=True)
    remarks = serializers.ListField(child=serializers.CharField())


class TravelerSerializer(Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField(source="__str__")


class ChangeSerializer(Serializer):
    reservation = serializers.IntegerField(source="change.part_id")
    quoted = serializers.BooleanField(
        source="quotes_change", help_text="The booking's `quote` is this change's."
    )
    awaiting_approval = serializers.BooleanField(source="awaits_approval")


class ReservationSerializer(Serializer):
    id = serializers.IntegerField(source="reservation.pk")
    traveler = serializers.IntegerField(source="reservation.traveler_id")
    kind = serializers.ChoiceField(KINDS, source="reservation.kind")
    name = serializers.CharField(source="__str__")
    status = serializers.ChoiceField(STATUSES, source="reservation.shown_status")
    detailed_status = serializers.ChoiceField(PartStatus.values, source="status")
    reference = serializers.SerializerMethodField(help_text="Null for a fellow traveler's.")
    ticketed_name = serializers.SerializerMethodField(
        help_text="FAMILY/GIVEN, as its supplier has it. Null for a fellow traveler's."
    )
    supplier = serializers.CharField(source="reservation.supplier")
    details = serializers.DictField(source="reservation.offer.facts", help_text="As they are now.")
    seats = serializers.ChoiceField(
        [seats.value for seats in Seats],
        source="reservation.shown_seats",
        allow_null=True,
        help_text="While it stands: whether the airline or hotel has confirmed it.",
    )

    def get_reference(self, part: Part) -> str | None:
        record = part.reservation.record
        return record.reference if record and self._is_readable(part) else None

    def get_ticketed_name(self, part: Part) -> str | None:
        return str(part.ticketed_name) if part.ticketed_name and self._is_readable(part) else None

    def _is_readable(self, part: Part) -> bool:
        return part.reservation.traveler_id not in self.context["withheld"].people


class ShareSerializer(Serializer):
    traveler = serializers.IntegerField(source="person.pk")
    cost = MoneySerializer(many=True)


class SummarySerializer(Serializer):
    title = serializers.CharField(help_text="As its page is headed for you.")
    cost = MoneySerializer(source="receipt.net", many=True, help_text="Net, in each currency.")
    on_card = MoneySerializer(source="receipt.on_card", many=True)
    shares = ShareSerializer(many=True)


class CaseSerializer(Serializer):
    id = serializers.IntegerField()
    kind = serializers.CharField()
    reservation = serializers.IntegerField(source="reservation_id", allow_null=True)
    assignee = serializers.CharField(allow_null=True, help_text="Who at the travel desk has it.")
    taken_up = serializers.BooleanField(source="is_taken_up", help_text="They have begun on it.")
    deadline = serializers.DateTimeField()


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
    travelers = TravelerSerializer(source="party", many=True)
    messages = MessageSerializer(many=True)
    options = OptionSerializer(source="shown_options", many=True)
    plans = serializers.SerializerMethodField(help_text="Whole trips, made of the `options`.")
    quote = QuoteSerializer(source="standing_quote", allow_null=True)
    cancellation_quote = CancellationQuoteSerializer(allow_null=True)
    change = serializers.SerializerMethodField(help_text="While one is open.")
    summary = serializers.SerializerMethodField(help_text="What the trip has come to.")
    reservations = serializers.SerializerMethodField()
    open_cases = serializers.SerializerMethodField()
    cases = CaseSerializer(source="open_cases", many=True, help_text="Those that are open.")
    search_spend = serializers.SerializerMethodField()

    @staticmethod
    def preload(bookings: QuerySet[Booking]) -> QuerySet[Booking]:
        """All that a page of them shows, in a number of queries that does not grow with it."""
        shown = Listing.objects.filter(current=True, booking__state__in=CHOOSING)
        open_cases = Case.objects.filter(closed_at=None).select_related("assignee")
        return bookings.select_related(  # type: ignore[no-redef]  # Fills `open_cases`.
            "traveler", "quote__consent", "cancellation", "change__listing"
        ).prefetch_related(
            "companions",
            "messages",
            "plans",
            Prefetch("cases", open_cases, to_attr="open_cases"),
            "reservations__steps",
            "reservations__traveler",
            "change__listing__options",
            Prefetch("listings", shown.prefetch_related("options"), to_attr="current_listings"),
            searches.prefetch_spend(),
        )

    def to_representation(self, booking: Booking) -> dict[str, Any]:
        visibility = self.context["visibility"]
        self.context["booking"] = booking
        self.context["withheld"] = visibility.withheld(booking)
        self.context["summary"] = TripSummary(booking, visibility.viewer)
        if "overlaps" not in self.context:
            page = getattr(self.parent, "instance", None) or [booking]
            self.context["overlaps"] = overlaps_seen_by(visibility.viewer, page)
        return super().to_representation(booking)

    @extend_schema_field(PlanSerializer(many=True))
    def get_plans(self, booking: Booking) -> Any:
        return PlanSerializer(shown_plans(booking), many=True).data

    @extend_schema_field(ReservationSerializer(many=True))
    def get_reservations(self, booking: Booking) -> Any:
        parts = self.context["summary"].every_part.values()
        placed = [
            part for part in parts if part.reservation.offer and part.reservation.shown_status
        ]
        return ReservationSerializer(placed, many=True, context=self.context).data

    @extend_schema_field(ChangeSerializer(allow_null=True))
    def get_change(self, booking: Booking) -> Any:
        return ChangeSerializer(booking).data if booking.change else None

    def get_open_cases(self, booking: Booking) -> int:
        return len(booking.open_cases)

    @extend_schema_field(SummarySerializer)
    def get_summary(self, booking: Booking) -> Any:
        return SummarySerializer(self.context["summary"]).data

    @extend_schema_field(SpendSerializer)
    def get_search_spend(self, booking: Booking) -> Any:
        return SpendSerializer(searches.spend_of(booking)).data
