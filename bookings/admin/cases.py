"""The travel desk's queue."""

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils import timezone
from django.utils.timesince import timesince, timeuntil
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from audit.evidence.report import Json
from audit.redaction import redact
from bookings.admin.case_effects import effects_of
from bookings.cases.deadlines import void_deadline
from bookings.core.errors import BookingError, InvalidInputError
from bookings.core.states import ASKED_BY_TRAVELERS, CaseKind, Kind
from bookings.decisions.snapshot import BOUGHT
from bookings.models import Case, Reservation, Step
from bookings.privacy.payloads import readable_events
from bookings.services import desk
from bookings.summary.trip import TripSummary
from travelagent.accounts.authentication import actor
from travelagent.domain.money import Money
from travelagent.locales import Text
from travelagent.read_only_admin import LongListAdmin
from travelagent.suppliers.protocols import Record

TAKE_OVER = "take_over"
ACTIONS = {
    desk.Action.CHECK_AGAIN: (
        gettext_lazy("Check again"),
        gettext_lazy("Reads the suppliers' records of the whole trip now, and changes none."),
    ),
    desk.Action.RECORD_REFERENCE: (
        gettext_lazy("Record the supplier's reference"),
        gettext_lazy(
            "You found it at the supplier. It is read back, and the booking carries on from there."
        ),
    ),
    desk.Action.NOTHING_EXISTS: (
        gettext_lazy("Confirm that nothing exists"),
        gettext_lazy(
            "The supplier told you so. A booking that was waiting tries again, or is undone."
        ),
    ),
    desk.Action.RECORD_REFUND: (
        gettext_lazy("Record what came back"),
        gettext_lazy(
            "You cancelled it, and the supplier does not show the refund. "
            "Once its record shows it gone, the card is refunded this much."
        ),
    ),
    desk.Action.RETRY: (
        gettext_lazy("Retry"),
        gettext_lazy(
            "Sends the failed undo, charge or refund again. "
            "It pays no penalty that the traveler did not agree to."
        ),
    ),
    desk.Action.ACCEPT: (
        gettext_lazy("Accept what is left"),
        gettext_lazy("Closes this Case, and keeps what it is about as it stands."),
    ),
}
ANSWER = (
    gettext_lazy("Close with an answer"),
    gettext_lazy("Closes this Case, and cancels nothing."),
    gettext_lazy("Say what was done. The traveler reads this."),
)
"""The wording of the Accept action on a traveler's request."""
ON_UNSENT_MAIL: dict[desk.Action, tuple[Text, Text, Text]] = {
    desk.Action.RETRY: (
        gettext_lazy("Send again"),
        gettext_lazy("Tries the same addresses now. The Case closes once every e-mail has gone."),
        "",
    ),
    desk.Action.ACCEPT: (
        gettext_lazy("Close the Case"),
        gettext_lazy("Changes nothing on the trip. An e-mail with attempts left may still arrive."),
        gettext_lazy("Say how they were told, or why they need not be."),
    ),
}


class OpenFilter(admin.SimpleListFilter):
    title = "status"
    parameter_name = "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("closed", _("Closed"))]

    def choices(self, changelist: Any) -> Iterator[Any]:
        for position, choice in enumerate(super().choices(changelist)):
            yield choice if position else {**choice, "display": _("Open")}

    def queryset(self, request: HttpRequest, queryset: QuerySet[Case]) -> QuerySet[Case]:
        return queryset.filter(closed_at__isnull=self.value() != "closed")


@admin.register(Case)
class CaseAdmin(LongListAdmin):
    list_display = ["__str__", "due", "trip", "live", "cost", "last_tried", "assignee"]
    list_filter = [OpenFilter, "kind"]
    list_select_related = [
        "booking__traveler",
        "booking__quote",
        "reservation__traveler",
        "assignee",
    ]

    def get_ordering(self, request: HttpRequest) -> list[str]:
        return ["-pk"] if request.GET.get(OpenFilter.parameter_name) == "closed" else ["deadline"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Case]:
        cases: QuerySet[Case] = super().get_queryset(request)
        return cases.prefetch_related(
            "booking__reservations__steps", "booking__companions", "reservation__steps"
        )

    @admin.display(description=_("Deadline"), ordering="deadline")
    def due(self, case: Case) -> str:
        if case.closed_at:
            return _("Closed")
        if case.deadline < timezone.now():
            return _("Overdue by %(depth)s") % {"depth": timesince(case.deadline, depth=1)}
        return _("In %(depth)s") % {"depth": timeuntil(case.deadline, depth=1)}

    @admin.display(description=_("Trip"))
    def trip(self, case: Case) -> str:
        names = [TripSummary(case.booking).title, *case.travelers] if case.booking else []
        return ", ".join(map(str, names))

    @admin.display(description=_("Live"))
    def live(self, case: Case) -> str:
        records = (record for record in _records(case) if record.status.live)
        listed = ", ".join(f"{record.reference} {record.status}" for record in records)
        return listed or _("Nothing known")

    @admin.display(description=_("Cost so far"))
    def cost(self, case: Case) -> str:
        spent = [amount for amount in _costs(case) if amount]
        currencies = sorted({cost.currency for cost in spent}) or [settings.COMPANY_CURRENCY]
        totals = (
            Money.total((cost for cost in spent if cost.currency == currency), currency)
            for currency in currencies
        )
        return " + ".join(map(str, totals))

    @admin.display(description=_("Last tried"))
    def last_tried(self, case: Case) -> str:
        steps = list(case.reservation.steps.all()) if case.reservation else []
        return f"{steps[-1]} {steps[-1].code}" if steps else ""

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> Any:
        if not self.has_view_permission(request):
            raise PermissionDenied
        case = self.get_object(request, object_id)
        if case is None:
            raise Http404
        may_act = request.user.has_perm("bookings.change_case")
        if request.method == "POST":
            if not may_act:
                raise PermissionDenied
            return self._act(request, case)
        summary = TripSummary(case.booking) if case.booking else None
        steps = Step.objects.filter(reservation__booking=case.booking_id)
        actions = desk.actions_for(case) if may_act and not case.closed_at else []
        context = {
            **self.admin_site.each_context(request),
            "opts": self.opts,
            "title": str(case),
            "case": case,
            "due": self.due(case),
            "cost": self.cost(case),
            "summary": summary,
            "reservations": [
                (
                    part,
                    void_deadline(part) or (part.record and part.record.free_until),
                    (part.offer and part.offer.zone) or timezone.get_current_timezone(),
                )
                for part in (summary.reservations if summary else [])
            ],
            "subject": summary and summary.every_part.get(case.reservation_id or 0),
            "steps": steps.select_related("reservation__traveler"),
            "history": _history(case),
            "actions": [
                (act, *_wording(case, act), effects_of(case, act), _is_published(case, act))
                for act in actions
            ],
            "max_length": desk.MAX_TEXT_LENGTH,
        }
        return TemplateResponse(request, "admin/bookings/case/work.html", context)

    def _act(self, request: HttpRequest, case: Case) -> HttpResponse:
        user, name = actor(request), request.POST.get("action", "")
        try:
            if name == TAKE_OVER:
                desk.assign(case.pk, to=user, by=user)
            elif name in ACTIONS:
                text, seen = request.POST.get("text", ""), request.POST.get("seen", "")
                desk.act(case.pk, desk.Action(name), by=user, text=text, seen=seen)
                if redact(text) != text:
                    masked = _("What looked like a private number was removed from your note.")
                    messages.warning(request, masked)
            else:
                raise InvalidInputError("wrong_action", _("Choose one of the actions."))
        except BookingError as error:
            messages.error(request, str(error))
        else:
            messages.success(request, _("Recorded. Any call to the supplier follows in a moment."))
        return redirect(request.path)


def _wording(case: Case, action: desk.Action) -> tuple[Text, Text, Text]:
    """The action's button, its explanation, and the label of the text that it needs."""
    if case.kind in ASKED_BY_TRAVELERS and action is desk.Action.ACCEPT:
        return ANSWER
    if case.kind == CaseKind.UNSENT:
        return ON_UNSENT_MAIL[action]
    return *ACTIONS[action], desk.NEEDS_TEXT.get(action, "")


def _is_published(case: Case, action: desk.Action) -> bool:
    """Whether its text goes into the trip's conversation. `ANSWER` has a warning of its own."""
    closes = action in (desk.Action.ACCEPT, desk.Action.NOTHING_EXISTS)
    return closes and case.booking is not None and case.kind not in ASKED_BY_TRAVELERS


def _history(case: Case) -> list[Json]:
    if case.booking is None:
        return []
    return [
        event
        for event in readable_events(case.booking.chain)
        if event["type"] in ("case.action", "record.read") and event["at"] >= case.opened_at
    ]


def _reservations(case: Case) -> list[Reservation]:
    """The Case's ticket or room, or the parts that its card pays for, or else the whole trip."""
    own = case.reservation
    if own and own.kind != Kind.PAYMENT:
        return [own]
    reservations = case.booking.reservations.all() if case.booking else []
    return [part for part in reservations if own is None or part.quote_id == own.quote_id]


def _records(case: Case) -> list[Record]:
    if case.record:
        return [case.record]
    return [part.record for part in _reservations(case) if part.record]


def _costs(case: Case) -> Iterator[Money | None]:
    for record in _records(case):
        yield record.amount if record.status in BOUGHT else record.penalty
