"""What is on offer: options, and the plans made of them."""

from datetime import datetime
from typing import Any

from rest_framework import serializers

from bookings.api.serializers.common import (
    KINDS,
    POLICY_LABELS,
    FindingSerializer,
    MoneySerializer,
    Serializer,
)
from bookings.core.products import PRODUCTS
from bookings.models import Option
from bookings.models.remedies import Means


class RemedyPartSerializer(Serializer):
    traveler = serializers.IntegerField()
    kind = serializers.ChoiceField(KINDS, source="offer.kind")
    name = serializers.CharField(source="offer.name")
    cost = MoneySerializer()
    replaces = serializers.IntegerField(allow_null=True, help_text="The id of a reservation.")


class RemedySerializer(Serializer):
    means = serializers.ChoiceField(Means.values)
    cost = MoneySerializer(help_text="All that it newly costs, for everyone whom it is for.")
    refund = MoneySerializer(help_text="What then comes back as money.")
    credit = MoneySerializer(help_text="What then comes back as airline credit.")
    makes_appointment = serializers.BooleanField(allow_null=True)
    parts = RemedyPartSerializer(source="lines", many=True)
    notes = serializers.ListField(child=serializers.CharField(), source="amendment.notes")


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
    details = serializers.SerializerMethodField(help_text="Flights, or room and dates.")
    remedy = RemedySerializer(allow_null=True, help_text="On a trip with problems.")

    def get_details(self, option: Option) -> dict[str, Any]:
        return PRODUCTS[option.offer.kind].details(option.offer, self.context["booking"].request)


class OptionQuerySerializer(Serializer):
    kind = serializers.ChoiceField(KINDS, required=False, help_text="Left out: every kind.")


class RecommendationReasonSerializer(Serializer):
    code = serializers.CharField(help_text="Such as `appointment`, `near` or `under_cap`.")
    text = serializers.CharField()


class RecommendedPartSerializer(Serializer):
    option = OptionSerializer()
    reasons = RecommendationReasonSerializer(many=True)


class RecommendedTripSerializer(Serializer):
    options = serializers.ListField(
        child=serializers.UUIDField(), source="option_ids", help_text="Select exactly these."
    )
    total = MoneySerializer(help_text="For the whole party.")
    due_at_hotels = MoneySerializer(source="due_on_site", many=True)
    policy = serializers.ChoiceField(POLICY_LABELS, source="verdict.outcome")
    findings = FindingSerializer(source="verdict.findings", many=True)
    parts = RecommendedPartSerializer(many=True)


class RecommendationSerializer(Serializer):
    trip = RecommendedTripSerializer(
        allow_null=True, help_text="Null unless the booking is `offered` and has no `plans`."
    )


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
