"""A request's wishes as chips, and what was asked for and has no effect."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.conf import settings
from django.utils.translation import gettext as _

from bookings.core import wishes
from bookings.models import Booking
from bookings.models.speech import DESK, Remark
from bookings.services import remarks
from bookings.services.wishes import cheapest_first
from bookings.web.forms.appointment import MarginsForm


class Chip(NamedTuple):
    id: str
    label: str
    is_applied: bool


class UnusedWords(NamedTuple):
    words: str
    recipients: list[str]


class PassedOn(NamedTuple):
    words: str
    progress: str
    can_withdraw: bool


@dataclass
class WishList:
    booking: Booking
    reads_personal: bool

    @cached_property
    def unapplied(self) -> dict[str, str]:
        return wishes.unapplied(self.booking.request, settings.COMPANY_CURRENCY)

    @cached_property
    def chips(self) -> list[Chip]:
        chips, named = [], len(self.booking.party)
        for wish in wishes.wishes_of(self.booking.request):
            label, is_applied = wish.label, wish.field not in self.unapplied
            if wish.field == "passengers" and wish.value > named:
                wording = _("%(wish)s, priced for the %(named)d named")
                label = wording % {"wish": label, "named": named}
            elif not is_applied:
                label = _("%(wish)s (not applied)") % {"wish": label}
            chips.append(Chip(wish.id, label, is_applied))
        for chip_id, listing in cheapest_first(self.booking).items():
            label = _("%(kind)s: cheapest first") % {"kind": listing.get_kind_display()}
            chips.append(Chip(chip_id, label, is_applied=True))
        return chips

    @cached_property
    def margins(self) -> MarginsForm | None:
        appointment = self.booking.request.appointment
        form = MarginsForm(appointment) if appointment else None
        return form if form and form.fields and self.booking.request.wants_flight else None

    @cached_property
    def unused(self) -> list[UnusedWords]:
        pieces = self.booking.dialogue.unused if self.reads_personal else ()
        return [UnusedWords(words, remarks.recipients(self.booking, words)) for words in pieces]

    @cached_property
    def passed_on(self) -> list[PassedOn]:
        booking = self.booking
        return [
            PassedOn(remark.words, self._progress(remark), remarks.can_withdraw(booking, remark))
            for remark in (booking.remarks if self.reads_personal else ())
        ]

    def _progress(self, remark: Remark) -> str:
        if remark.to == DESK:
            return _("Passed to the travel desk")
        if remarks.was_sent(self.booking, remark):
            return _("Sent to the %(kind)s") % {"kind": remark.to}
        return _("Goes to the %(kind)s once it is booked") % {"kind": remark.to}
