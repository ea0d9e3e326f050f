"""Opens, submits and leaves the seat maps and bags on a quote's page."""

from uuid import UUID

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.views.decorators.http import require_POST

from bookings.core.errors import BookingError, InvalidInputError
from bookings.engine.access import get_booking
from bookings.services import extras
from bookings.web import live
from bookings.web.forms.words import ConsentForm, WordsField
from bookings.web.http import PageRequest, require_valid
from bookings.web.live import Refusal


class ExtrasForm(ConsentForm):
    """Each field whose name starts with "extra" has the id of a seat or a bag, or is empty."""

    step = forms.ChoiceField(choices=[(step, step) for step in ("choose", "leave")], required=False)
    """Without one, the seat maps are opened."""
    reason = WordsField()


@login_required
@require_POST
def choose(request: PageRequest, booking_id: UUID) -> HttpResponse:
    get_booking(request.user, booking_id)
    form, user = ExtrasForm(request.POST), request.user
    try:
        require_valid(form)
        digest, reason = form.cleaned_data["digest"], form.cleaned_data["reason"]
        match form.cleaned_data["step"]:
            case "leave":
                extras.stop_choosing(booking_id, by=user)
            case "choose":
                fields = (ids for name, ids in request.POST.lists() if name.startswith("extra"))
                chosen = [extra_id for ids in fields for extra_id in ids if extra_id]
                extras.choose_extras(booking_id, by=user, digest=digest, ids=chosen, reason=reason)
            case _:
                extras.begin_choosing(booking_id, by=user, digest=digest)
    except BookingError as error:
        # Under its own code, the page would ask for the reason beside the list of options.
        is_unexplained = Refusal(error).asks_for_explanation
        shown = InvalidInputError("extras_unexplained", str(error)) if is_unexplained else error
        return live.answer(request, booking_id, Refusal(shown))
    return live.answer(request, booking_id)
