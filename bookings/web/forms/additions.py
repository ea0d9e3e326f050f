"""A flight or a room to add to a booked trip."""

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from bookings.web.forms.fields import DayField, PlaceInput, read_place
from travelagent.domain.trips import Place, TripRequest


class _AdditionForm(forms.Form):
    def clean_origin(self) -> Place:
        return read_place(self.cleaned_data["origin"])

    def clean_destination(self) -> Place:
        return read_place(self.cleaned_data["destination"])


class FlightForm(_AdditionForm):
    origin = forms.CharField(label=_("From"), max_length=200, widget=PlaceInput)
    destination = forms.CharField(label=_("To"), max_length=200, widget=PlaceInput)
    depart_date = DayField(label=_("Leave on"))
    return_date = DayField(label=_("Come back on"), required=False)


class RoomForm(_AdditionForm):
    destination = forms.CharField(label=_("City"), max_length=200, widget=PlaceInput)
    check_in = DayField(label=_("Check in"))
    check_out = DayField(label=_("Check out"))


def addition_form(kind: str, request: TripRequest, data: QueryDict | None) -> FlightForm | RoomForm:
    """It begins with what the trip lacks: its nights, its flights, or its way home."""
    home, away = (place and place.label for place in (request.origin, request.destination))
    if kind == "hotel":
        stay = {"check_in": request.depart_date, "check_out": request.return_date}
        return RoomForm(data, initial={"destination": away} | ({} if request.wants_hotel else stay))
    if request.wants_flight:
        return FlightForm(
            data, initial={"origin": away, "destination": None if request.return_date else home}
        )
    days = {"depart_date": request.check_in, "return_date": request.check_out}
    return FlightForm(data, initial={"origin": home, "destination": away, **days})
