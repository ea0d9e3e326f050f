from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from bookings.admin import dashboard, duty_of_care
from bookings.admin.parts import link
from bookings.models import Booking, Cancellation, Change, Reservation
from bookings.reporting.facts import current_purchases, is_change_made
from bookings.shopping import searches
from travelagent.domain.money import Money
from travelagent.formats import local
from travelagent.read_only_admin import LongListAdmin


@admin.register(Booking)
class BookingAdmin(LongListAdmin):
    list_display = ["__str__", "party", "arranger", "state", "spend", "created_at"]
    list_filter = ["state"]
    list_select_related = ["traveler", "arranger"]
    search_fields = [
        "=id",
        "traveler__email",
        "traveler__last_name",
        "companions__email",
        "companions__last_name",
    ]
    fields = [
        "party",
        "arranger",
        "state",
        "created_at",
        "quoted",
        "spend",
        "holdings",
        "changes_asked",
        "cancellations_agreed",
        "search_spend",
        "page",
    ]

    def get_urls(self) -> list[URLPattern]:
        guard = self.admin_site.admin_view
        return [
            path("report/", guard(dashboard.download), name="bookings_booking_report"),
            path("email/", guard(duty_of_care.email_those_shown), name="bookings_booking_email"),
            *super().get_urls(),
        ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Booking]:
        bookings: QuerySet[Booking] = super().get_queryset(request)
        return bookings.prefetch_related("companions", "purchase_facts")

    def get_fields(self, request: HttpRequest, obj: Booking | None = None) -> Any:
        return [*self.fields, *(["evidence"] if request.user.has_perm("audit.view_chain") else [])]

    @admin.display(description=_("Travelers"))
    def party(self, booking: Booking) -> str:
        return ", ".join(map(str, booking.party))

    @admin.display(description=_("Quoted"))
    def quoted(self, booking: Booking) -> str:
        return str(booking.standing_quote.total) if booking.standing_quote else ""

    @admin.display(description=_("Net spend"))
    def spend(self, booking: Booking) -> str:
        costs: Counter[str] = Counter()
        for purchase in current_purchases(booking):
            costs[purchase.currency] += purchase.cost
        return " + ".join(str(Money.from_minor_units(cost, code)) for code, cost in costs.items())

    @admin.display(description=_("Search spend"))
    def search_spend(self, booking: Booking) -> str:
        return str(searches.spend_of(booking))

    @admin.display(description=_("At suppliers"))
    def holdings(self, booking: Booking) -> str:
        names = {person.pk: str(person) for person in booking.party}
        shown = (part for part in booking.all_reservations() if part.shown_status)
        return _lines(_holding(part, names.get(part.traveler_id or 0)) for part in shown)

    @admin.display(description=_("Changes"))
    def changes_asked(self, booking: Booking) -> str:
        changes = booking.changes.select_related("part").order_by("pk")
        # Of several that were asked of one part, only the last can have replaced it.
        last = {change.part_id: change for change in changes if change.replaced}
        made = list(filter(is_change_made, booking.reservations.all()))
        successors = {last.get(part.replaces_id or 0): part for part in made}
        replacing = (
            _change(change, booking, successors.get(change))
            for change in changes
            if change.replaced
        )
        others = (part for part in made if part.replaces_id not in last)
        return _lines([*replacing, *(gettext("Booked later: %s") % part for part in others)])

    @admin.display(description=_("Cancellations"))
    def cancellations_agreed(self, booking: Booking) -> str:
        agreed = booking.agreed_cancellations().select_related("agreed_by")
        return _lines(map(_cancellation, agreed))

    @admin.display(description=_("Conversation"))
    def page(self, booking: Booking) -> str:
        return link(booking.get_absolute_url(), gettext("Open the trip"))

    @admin.display(description=_("Audit evidence"))
    def evidence(self, booking: Booking) -> str:
        return format_html(
            "{} · {}",
            link(reverse("admin:audit_timeline", args=[booking.chain]), gettext("Timeline")),
            link(reverse("admin:audit_download", args=[booking.chain]), gettext("Download JSON")),
        )


def _holding(part: Reservation, whose: str | None) -> str:
    reference = part.record.reference if part.record else ""
    return f"{part}{f' ({whose})' if whose else ''}: {part.shown_status} {reference}"


def _change(change: Change, booking: Booking, successor: Reservation | None) -> str:
    if change.pk == booking.change_id:
        result = gettext("still open")
    elif successor:
        result = gettext("replaced by %s") % successor
    else:
        result = gettext("not made")
    return f"{_day(change.created_at)}: {change.part}, {result}"


def _cancellation(cancellation: Cancellation) -> str:
    return gettext(
        "%(day)s: %(person)s agreed to cancel %(parts)s, for a refund of %(refund)s, "
        "credit of %(credit)s and a penalty of %(penalty)s"
    ) % {
        "day": _day(cancellation.agreed_at),
        "person": cancellation.agreed_by or gettext("The travel desk"),
        "parts": ", ".join(line.name for line in cancellation.lines),
        "refund": cancellation.refund,
        "credit": cancellation.credit,
        "penalty": cancellation.penalty,
    }


def _day(moment: datetime | None) -> str:
    return local(timezone.localdate(moment), "date")


def _lines(lines: Iterable[str]) -> str:
    return format_html_join("", "<p>{}</p>", ((line,) for line in lines)) or "-"
