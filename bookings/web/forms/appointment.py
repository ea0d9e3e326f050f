"""The margins around an appointment."""

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from bookings.core.appointments import MAX_MARGIN
from travelagent.domain.trips import Appointment

MARGINS = {
    "minutes_before": _("Minutes from landing to the start"),
    "minutes_after": _("Minutes from the end to take-off"),
}


def margin_field(name: str, *, required: bool) -> forms.IntegerField:
    problem = _("A margin is a whole number of minutes, from 0 to %(most)d.") % {"most": MAX_MARGIN}
    return forms.IntegerField(
        label=MARGINS[name],
        required=required,
        min_value=0,
        max_value=MAX_MARGIN,
        error_messages=dict.fromkeys(("required", "invalid", "min_value", "max_value"), problem),
    )


class MarginsForm(forms.Form):
    """It has a margin only for a time that the appointment states."""

    def __init__(self, appointment: Appointment, data: QueryDict | None = None) -> None:
        super().__init__(data, initial=dict(appointment), auto_id="margin_%s")
        for name, limit in zip(
            MARGINS, (appointment.land_by, appointment.leave_after), strict=True
        ):
            if limit:
                self.fields[name] = margin_field(name, required=True)
