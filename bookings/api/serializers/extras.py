"""Seats and bags, as they are listed for an option and as a quote has them."""

from rest_framework import serializers

from bookings.api.serializers.common import POLICY_LABELS, MoneySerializer, Serializer
from travelagent.domain.extras import ExtraKind, SeatPosition


class ExtrasQuerySerializer(Serializer):
    option = serializers.CharField(max_length=64, help_text="The id of one of the trip's options.")


class ExtraSerializer(Serializer):
    id = serializers.UUIDField(help_text="For the selection's `extras`.")
    kind = serializers.ChoiceField([kind.value for kind in ExtraKind], source="extra.kind")
    name = serializers.CharField(source="extra.name")
    price = MoneySerializer(source="extra.price")
    traveler = serializers.IntegerField(help_text="In a party, each is listed for each traveler.")
    flights = serializers.ListField(child=serializers.CharField(), source="extra.covers.flights")
    position = serializers.ChoiceField(
        [position.value for position in SeatPosition], source="extra.position", allow_null=True
    )
    disclosures = serializers.ListField(
        child=serializers.CharField(), source="extra.disclosures", help_text="Show these."
    )


class ListedExtraSerializer(ExtraSerializer):
    policy = serializers.ChoiceField(POLICY_LABELS, help_text="Of this one, added alone.")


class ExtrasListSerializer(Serializer):
    next = serializers.CharField(default=None, allow_null=True, help_text="There is one page.")
    previous = serializers.CharField(default=None, allow_null=True)
    results = ListedExtraSerializer(source="options", many=True)
    note = serializers.CharField(
        help_text="The fare's bag allowance, and whether extras are bought from the airline."
    )
