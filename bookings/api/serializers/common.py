"""What several of the API's answers share."""

from typing import Any

from rest_framework import serializers

from bookings.core.products import PRODUCTS
from policy.engine import Outcome

KINDS = [str(kind) for kind in PRODUCTS]
POLICY_LABELS = [outcome.value for outcome in Outcome if outcome is not Outcome.HIDDEN]

Serializer = serializers.Serializer[Any]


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


class FindingSerializer(Serializer):
    rule = serializers.CharField()
    explanation = serializers.CharField()
