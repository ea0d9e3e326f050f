"""What to cancel, and the days to change a part to. The services judge whether they can be had."""

from collections.abc import Sequence
from datetime import date

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from bookings.cases.deadlines import void_deadline
from bookings.models import Booking, Reservation
from bookings.models.cases import Wish
from bookings.servicing.change import open_slices
from bookings.servicing.desk_requests import MAX_NOTE_LENGTH
from bookings.web.forms.fields import DayField
from travelagent.domain.offers import FlightOffer, HotelOffer
from travelagent.formats import local

DAY = "day-"


class CancellationForm(forms.Form):
    """With no parts, all that the person may cancel."""

    def __init__(self, booking: Booking, data: QueryDict) -> None:
        super().__init__(data)
        self.fields["parts"] = forms.TypedMultipleChoiceField(
            choices=booking.reservations.values_list("pk", "kind"),
            coerce=int,
            required=False,
            error_messages={"invalid_choice": _("That is not a flight or room of this trip.")},
        )


class DeskRequestForm(forms.Form):
    wish = forms.TypedChoiceField(
        label=gettext_lazy("What should the desk do?"),
        choices=Wish.choices,
        coerce=Wish,
        widget=forms.RadioSelect,
    )
    note = forms.CharField(
        label=gettext_lazy("Anything that they should know"),
        help_text=gettext_lazy("For a change, say what you need instead."),
        max_length=MAX_NOTE_LENGTH,
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )

    def __init__(self, parts: Sequence[Reservation], data: QueryDict | None) -> None:
        super().__init__(data)
        self.fields["parts"] = forms.TypedMultipleChoiceField(
            label=_("Which tickets or rooms?"),
            choices=[(part.pk, _label(part)) for part in parts],
            coerce=int,
            widget=forms.CheckboxSelectMultiple,
        )
        self.order_fields(["parts"])


def _label(part: Reservation) -> str:
    label = f"{part}, {part.traveler}"
    if part.traveler and (void_by := void_deadline(part)):
        void_by = void_by.astimezone(part.traveler.zone)
        details = {"part": label, "when": local(void_by, "day time zone")}
        return _("%(part)s (void window ends %(when)s)") % details
    return label


class FlightDaysForm(forms.Form):
    def __init__(self, ticket: FlightOffer, data: QueryDict | None = None) -> None:
        super().__init__(data)
        for position in open_slices(ticket):
            journey = ticket.slices[position]
            route = {"origin": journey.first.origin, "to": journey.last.destination}
            now = {"day": local(journey.first.departs_at, "day")}
            self.fields[f"{DAY}{position}"] = DayField(
                label=_("New day for %(origin)s to %(to)s") % route,
                help_text=_("Left empty, the flight on %(day)s is kept.") % now,
                required=False,
            )

    def days(self) -> dict[int, date]:
        return {int(name.removeprefix(DAY)): day for name, day in self.cleaned_data.items() if day}


class NightsForm(forms.Form):
    check_in = DayField(label=gettext_lazy("Check in"))
    check_out = DayField(label=gettext_lazy("Check out"))

    def __init__(self, room: HotelOffer, data: QueryDict | None = None) -> None:
        super().__init__(data, initial={"check_in": room.check_in, "check_out": room.check_out})


def change_form(
    offer: FlightOffer | HotelOffer, data: QueryDict | None
) -> FlightDaysForm | NightsForm:
    if isinstance(offer, FlightOffer):
        return FlightDaysForm(offer, data)
    return NightsForm(offer, data)
