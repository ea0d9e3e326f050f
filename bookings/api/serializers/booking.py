"""A booking, as the API shows it."""

from typing import Any

from django.conf import settings
from django.db.models import Prefetch, QuerySet
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from bookings.api.serializers.common import (
    KINDS,
    POLICY_LABELS,
    FindingSerializer,
    MoneySerializer,
    Serializer,
)
from bookings.api.serializers.extras import ExtraSerializer
from bookings.api.serializers.options import OptionSerializer, PlanSerializer
from bookings.core import wishes
from bookings.core.states import State
from bookings.engine.visibility import Withheld
from bookings.models import Booking, Case, Listing, Message, Quote
from bookings.models.booking import CHOOSING
from bookings.models.saga import CHECKING
from bookings.quotes.double_booking import Overlap, overlaps_seen_by
from bookings.quotes.extras import chosen_on
from bookings.quotes.party import quoted_names
from bookings.quotes.reminders import reminders_for
from bookings.shopping import searches
from bookings.shopping.plans.showing import shown_plans
from bookings.summary.parts import Part
from bookings.summary.problems import Code
from bookings.summary.status import PartStatus
from bookings.summary.trip import TripSummary
from travelagent.domain.seats import Seats
from travelagent.suppliers.protocols import Status

_NEVER_SHOWN = (Status.PENDING, Status.QUEUED, Status.EXCHANGED)
STATUSES = [*(status.value for status in Status if status not in _NEVER_SHOWN), CHECKING]


class MessageSerializer(Serializer):
    speaker = serializers.ChoiceField(Message.Speaker.values)
    text = serializers.SerializerMethodField()
    generated = serializers.BooleanField(help_text="A language model wrote it.")
    desk_agent = serializers.CharField(
        allow_null=True, help_text="Who at the travel desk typed it, in the traveler's place."
    )
    buttons = serializers.SerializerMethodField(help_text="Send one as the next message.")

    def get_text(self, message: Message) -> str:
        withheld: Withheld = self.context["withheld"]
        return withheld.from_message(message)

    def get_buttons(self, message: Message) -> list[str]:
        return [button.label for button in message.buttons]


class RemarkSerializer(Serializer):
    words = serializers.CharField()
    to = serializers.CharField(help_text="`desk`, or the kind of product that is booked with it.")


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
    extras = serializers.SerializerMethodField(help_text="The seats and bags in the total.")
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
    not_applied = serializers.SerializerMethodField(
        help_text="Sentences about wishes that were understood and cannot be served. See `unused`."
    )

    def get_not_applied(self, quote: Quote) -> list[str]:
        request = self.context["booking"].request
        return list(wishes.unapplied(request, settings.COMPANY_CURRENCY).values())

    @extend_schema_field(ExtraSerializer(many=True))
    def get_extras(self, quote: Quote) -> Any:
        return ExtraSerializer(chosen_on(self.context["booking"], quote.lines), many=True).data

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
    reservation = serializers.SerializerMethodField(
        help_text="What it changes. For a remedy or an addition, the first that its traveler has."
    )
    quoted = serializers.BooleanField(
        source="quotes_change", help_text="The booking's `quote` is this change's."
    )
    awaiting_approval = serializers.BooleanField(source="awaits_approval")

    def get_reservation(self, booking: Booking) -> int:
        change = booking.change
        assert change is not None
        parts = (
            part for part in booking.all_reservations() if part.traveler_id in change.travelers
        )
        theirs = sorted(parts, key=lambda part: not part.is_live)
        return change.part_id or theirs[0].pk


class ProblemSerializer(Serializer):
    code = serializers.ChoiceField(Code.values)
    text = serializers.CharField()
    traveler = serializers.IntegerField(source="part.traveler_id")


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
    request = serializers.SerializerMethodField(help_text="What was understood.")
    unused = serializers.SerializerMethodField(
        help_text="The traveler's words that had no effect. Empty for approvers and companions."
    )
    remarks = serializers.SerializerMethodField(help_text="Such words that were passed on.")
    reminders = serializers.SerializerMethodField(
        help_text="What becomes of accessibility needs and hotel numbers. Empty for approvers."
    )
    travelers = TravelerSerializer(source="party", many=True)
    messages = MessageSerializer(many=True)
    options = OptionSerializer(source="shown_options", many=True)
    plans = serializers.SerializerMethodField(help_text="Whole trips, made of the `options`.")
    quote = QuoteSerializer(source="standing_quote", allow_null=True)
    cancellation_quote = CancellationQuoteSerializer(allow_null=True)
    change = serializers.SerializerMethodField(help_text="While one is open.")
    summary = serializers.SerializerMethodField(help_text="What the trip has come to.")
    problems = serializers.SerializerMethodField(
        help_text="Why it cannot be traveled as booked. Its `options` are then the remedies."
    )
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

    def get_request(self, booking: Booking) -> dict[str, Any]:
        withheld: Withheld = self.context["withheld"]
        return withheld.from_request(booking.request).to_json()

    def get_unused(self, booking: Booking) -> list[str]:
        return list(booking.dialogue.unused) if self.context["withheld"].reads_personal else []

    @extend_schema_field(RemarkSerializer(many=True))
    def get_remarks(self, booking: Booking) -> Any:
        shown = booking.remarks if self.context["withheld"].reads_personal else ()
        return RemarkSerializer(shown, many=True).data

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
        is_open = booking.change and not booking.only_offers_remedies
        return ChangeSerializer(booking).data if is_open else None

    @extend_schema_field(ProblemSerializer(many=True))
    def get_problems(self, booking: Booking) -> Any:
        return ProblemSerializer(self.context["summary"].problems, many=True).data

    def get_reminders(self, booking: Booking) -> list[str]:
        return reminders_for(booking, self.context["visibility"].viewer)

    def get_open_cases(self, booking: Booking) -> int:
        return len(booking.open_cases)

    @extend_schema_field(SummarySerializer)
    def get_summary(self, booking: Booking) -> Any:
        return SummarySerializer(self.context["summary"]).data

    @extend_schema_field(SpendSerializer)
    def get_search_spend(self, booking: Booking) -> Any:
        return SpendSerializer(searches.spend_of(booking)).data
