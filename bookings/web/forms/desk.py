"""What the travel desk enters: a new trip, a note, or a booking that was made elsewhere."""

import re
from datetime import datetime, timedelta, timezone
from decimal import Decimal
from typing import Any

from django import forms
from django.conf import settings
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from bookings.models import Booking
from bookings.services.elsewhere import replaceable_tickets
from bookings.web.forms.fields import DayField, PlaceInput, read_place
from travelagent.accounts.models import User
from travelagent.assistant import MAX_MESSAGE_LENGTH
from travelagent.domain.airlines import airline_name
from travelagent.domain.airports import Airport, find_airport
from travelagent.domain.money import Money
from travelagent.domain.offers import ELSEWHERE, FlightOffer, HotelOffer, Segment, Slice
from travelagent.domain.places import place_of_airport
from travelagent.domain.trips import MAX_NIGHTS, Place

MAX_FLIGHTS = 8
LONGEST_FLIGHT = timedelta(hours=24)
LONGEST_CONNECTION = timedelta(hours=12)
_FLIGHT = re.compile(
    r"(?P<carrier>[A-Z0-9]{2}) ?(?P<number>[0-9]{1,4}) (?P<origin>[A-Z]{3}) (?P<to>[A-Z]{3}) "
    r"(?P<day>20[0-9]{2}-[0-9]{2}-[0-9]{2}) (?P<leaves>[0-9:]{5}) (?P<lands>[0-9:]{5})"
    r" ?(?P<later>[+-][12])?"
)


def _words(label: Any, **options: Any) -> forms.CharField:
    box = forms.Textarea({"rows": 4, "dir": "auto"})
    return forms.CharField(label=label, max_length=MAX_MESSAGE_LENGTH, widget=box, **options)


def _amount(label: Any, **options: Any) -> forms.DecimalField:
    return forms.DecimalField(label=label, min_value=0, max_digits=12, decimal_places=3, **options)


class NewTripForm(forms.Form):
    traveler = forms.EmailField(label=_("The traveler’s e-mail address"))
    text = _words(
        _("The trip, in words"),
        required=False,
        help_text=_("Leave it empty to record a booking that was made elsewhere."),
    )

    def clean_traveler(self) -> User:
        people = User.objects.filter(is_active=True, email__iexact=self.cleaned_data["traveler"])
        if person := people.first():
            return person
        raise forms.ValidationError(gettext("Nobody with that address has an active account."))


class NoteForm(forms.Form):
    text = _words(_("Your message"))


class RefundForm(forms.Form):
    refund = _amount(_("What came back as money"), initial=0)

    def __init__(self, paid: Money, data: QueryDict | None) -> None:
        super().__init__(data)
        self._paid = paid

    def clean_refund(self) -> Money:
        refund = Money.of(self.cleaned_data["refund"], self._paid.currency)
        if refund > self._paid:
            raise forms.ValidationError(gettext("It cost only %s.") % self._paid)
        return refund


class ElsewhereForm(forms.Form):
    traveler = forms.TypedChoiceField(label=_("For"), coerce=int)
    reference = forms.RegexField(r"^[A-Za-z0-9-]{3,40}$", label=_("Reference"), strip=True)
    price = _amount(_("Price"))

    def __init__(self, booking: Booking, data: QueryDict | None) -> None:
        super().__init__(data)
        self._party = {person.pk: person for person in booking.party}
        self._offer_choices("traveler", [(pk, str(person)) for pk, person in self._party.items()])
        self.fields["price"].help_text = gettext("In %s. No card is charged.") % (
            settings.COMPANY_CURRENCY
        )

    def recorded(self) -> dict[str, Any]:
        """The arguments of `elsewhere.record`."""
        return {"traveler": self._party[self.cleaned_data["traveler"]]}

    def _offer_choices(self, name: str, choices: list[tuple[Any, str]]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices

    def _sale(self) -> dict[str, Any]:
        price: Decimal = self.cleaned_data["price"]
        return {
            "supplier": ELSEWHERE,
            "id": self.cleaned_data["reference"],
            "price": Money.of(price, settings.COMPANY_CURRENCY),
        }


class FlightsElsewhereForm(ElsewhereForm):
    flights = _words(
        _("Flights, one to a line"),
        help_text=_(
            "In local times, such as “DL 482 SFO ORD 2027-02-12 22:30 04:45 +1”. "
            "The +1 says that it lands on the next day."
        ),
    )
    replaces = forms.TypedChoiceField(
        label=_("In place of"),
        coerce=int,
        empty_value=None,
        required=False,
        help_text=_(
            "List only the new flights. That ticket is not cancelled, and keeps its others."
        ),
    )

    def __init__(self, booking: Booking, data: QueryDict | None) -> None:
        super().__init__(booking, data)
        tickets = [(part.pk, f"{part}, {part.traveler}") for part in replaceable_tickets(booking)]
        self._offer_choices("replaces", [("", gettext("Nothing: it is added")), *tickets])

    def clean_flights(self) -> tuple[Slice, ...]:
        lines = [line for line in self.cleaned_data["flights"].splitlines() if line.strip()]
        if len(lines) > MAX_FLIGHTS:
            raise forms.ValidationError(gettext("List at most %d flights.") % MAX_FLIGHTS)
        journeys: list[list[Segment]] = []
        for flight in map(_read_flight, lines):
            if journeys and flight.departs_at <= journeys[-1][-1].arrives_at:
                problem = gettext("%s leaves before the flight above it has landed.")
                raise forms.ValidationError(problem % flight.flight)
            if journeys and _connects(journeys[-1], flight):
                journeys[-1].append(flight)
            else:
                journeys.append([flight])
        return tuple(Slice(segments=tuple(flights), fare_family=None) for flights in journeys)

    def recorded(self) -> dict[str, Any]:
        slices = self.cleaned_data["flights"]
        offer = FlightOffer(
            **self._sale(),
            airline=slices[0].first.carrier,
            airline_name=slices[0].first.carrier_name,
            slices=slices,
            holdable=False,
            refundable=False,
            refund_stated=False,
            change_stated=False,
        )
        return super().recorded() | {
            "offer": offer,
            "destination": place_of_airport(slices[0].last.destination),
            "replaces": self.cleaned_data["replaces"],
        }


class RoomElsewhereForm(ElsewhereForm):
    hotel = forms.CharField(label=_("Hotel"), max_length=120)
    city = forms.CharField(label=_("City"), max_length=200, widget=PlaceInput)
    check_in = DayField(label=_("Check in"))
    check_out = DayField(label=_("Check out"))

    def clean_city(self) -> Place:
        return read_place(self.cleaned_data["city"])

    def clean(self) -> None:
        first, last = self.cleaned_data.get("check_in"), self.cleaned_data.get("check_out")
        if first and last and not 1 <= (last - first).days <= MAX_NIGHTS:
            self.add_error("check_out", gettext("A stay is of 1 to %d nights.") % MAX_NIGHTS)

    def recorded(self) -> dict[str, Any]:
        given, city = self.cleaned_data, self.cleaned_data["city"]
        offer = HotelOffer(
            **self._sale(),
            **city.model_dump(include={"city", "country", "time_zone", "latitude", "longitude"}),
            property_id="",
            name=given["hotel"],
            room=gettext("Room"),
            check_in=given["check_in"],
            check_out=given["check_out"],
        )
        return super().recorded() | {"offer": offer, "destination": city}


def _read_flight(line: str) -> Segment:
    unreadable = forms.ValidationError(gettext("“%s” is not written like the example.") % line)
    found = _FLIGHT.fullmatch(" ".join(line.upper().split()))
    if found is None:
        raise unreadable
    try:
        leaves = datetime.fromisoformat(f"{found['day']}T{found['leaves']}")
        lands = datetime.fromisoformat(f"{found['day']}T{found['lands']}")
    except ValueError:
        raise unreadable from None
    origin, destination = _airport(found["origin"]), _airport(found["to"])
    flight = Segment(
        origin=found["origin"],
        destination=found["to"],
        departs_at=_at(origin, leaves),
        arrives_at=_at(destination, lands + timedelta(days=int(found["later"] or 0))),
        carrier=found["carrier"],
        carrier_name=airline_name(found["carrier"]),
        number=found["number"],
        cabin=None,
    )
    if origin == destination or not timedelta() < flight.duration <= LONGEST_FLIGHT:
        problem = gettext("%s must land at another airport, within 24 hours after it leaves.")
        raise forms.ValidationError(problem % flight.flight)
    return flight


def _airport(code: str) -> Airport:
    if airport := find_airport(code):
        return airport
    raise forms.ValidationError(gettext("No airport has the code %s.") % code)


def _at(airport: Airport, clock: datetime) -> datetime:
    return clock.replace(tzinfo=timezone(airport.zone.utcoffset(clock) or timedelta()))


def _connects(journey: list[Segment], flight: Segment) -> bool:
    """A flight back to where the journey has been begins the way home."""
    is_soon = flight.departs_at - journey[-1].arrives_at <= LONGEST_CONNECTION
    turns_back = any(earlier.origin == flight.destination for earlier in journey)
    return is_soon and flight.origin == journey[-1].destination and not turns_back
