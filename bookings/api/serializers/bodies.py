"""What is posted to the API."""

from typing import Any

from rest_framework import serializers

from bookings.api.serializers.common import Serializer
from bookings.models import Approval
from bookings.models.cases import Wish
from bookings.models.speech import DESK
from bookings.quotes.extras import MAX_EXTRAS
from bookings.quotes.party import MAX_PARTY
from bookings.services.book import MAX_REASON_LENGTH
from bookings.servicing.desk_requests import MAX_NOTE_LENGTH
from travelagent.assistant import MAX_MESSAGE_LENGTH
from travelagent.domain.places import find_places
from travelagent.domain.trips import Place

MAX_ID = 2**63 - 1
FLIGHT_DAYS = ("depart_date", "return_date")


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


class DismissalSerializer(Serializer):
    words = serializers.CharField(max_length=MAX_MESSAGE_LENGTH, help_text="One of `unused`.")


class UnusedWordsSerializer(DismissalSerializer):
    to = serializers.CharField(
        max_length=20, default=DESK, help_text="`desk`, or `hotel` while that is not yet booked."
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


class AdditionSerializer(Serializer):
    origin = serializers.CharField(max_length=200, required=False, help_text="For a flight.")
    destination = serializers.CharField(max_length=200, help_text="A city or an airport.")
    depart_date = serializers.DateField(required=False, help_text="For a flight.")
    return_date = serializers.DateField(required=False)
    check_in = serializers.DateField(required=False, help_text="For a room, with `check_out`.")
    check_out = serializers.DateField(required=False)

    def validate_origin(self, name: str) -> Place:
        if len(places := find_places(name)) != 1:
            labels = "; ".join(place.label for place in places)
            raise serializers.ValidationError(
                f"That could be several places: {labels}." if places else "No place is called that."
            )
        return places[0]

    validate_destination = validate_origin

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        given = attrs.keys() - {"destination"}
        is_flight = given - {"return_date"} == {"origin", "depart_date"}
        if not is_flight and given != {"check_in", "check_out"}:
            raise serializers.ValidationError(
                "Give origin, depart_date and any return_date; or else check_in and check_out."
            )
        return attrs


class SelectionSerializer(Serializer):
    options = serializers.ListField(
        child=serializers.CharField(max_length=64), min_length=1, max_length=10
    )
    extras = serializers.ListField(
        child=serializers.CharField(max_length=64),
        max_length=MAX_EXTRAS,
        default=list,
        help_text="Ids from `extras/`. No other seat or bag is bought, whatever was wished for.",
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


class CreditChoiceSerializer(ConfirmationSerializer):
    use = serializers.BooleanField()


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
