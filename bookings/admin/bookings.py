from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from bookings import searches
from bookings.models import Booking
from travelagent.read_only_admin import ReadOnlyAdmin


@admin.register(Booking)
class BookingAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "traveler", "state", "total", "created_at"]
    list_filter = ["state"]
    list_select_related = ["traveler", "quote"]
    list_per_page = 25
    search_fields = ["=id", "traveler__email", "traveler__last_name"]
    fields = ["traveler", "state", "created_at", "total", "holdings", "search_spend", "page"]

    def get_fields(self, request: HttpRequest, obj: Booking | None = None) -> Any:
        return [*self.fields, *(["evidence"] if request.user.has_perm("audit.view_chain") else [])]

    @admin.display(description="Total")
    def total(self, booking: Booking) -> str:
        return str(booking.standing_quote.total) if booking.standing_quote else ""

    @admin.display(description="Search spend")
    def search_spend(self, booking: Booking) -> str:
        return str(searches.spend_of(booking))

    @admin.display(description="At suppliers")
    def holdings(self, booking: Booking) -> str:
        rows = (
            (each, each.shown_status, each.record.reference if each.record else "")
            for each in booking.all_reservations()
            if each.shown_status
        )
        return format_html_join("", "<p>{}: {} {}</p>", rows) or "Nothing"

    @admin.display(description="Conversation")
    def page(self, booking: Booking) -> str:
        return _link(booking.get_absolute_url(), "Open the trip")

    @admin.display(description="Audit evidence")
    def evidence(self, booking: Booking) -> str:
        return format_html(
            "{} · {}",
            _link(reverse("admin:audit_timeline", args=[booking.chain]), "Timeline"),
            _link(reverse("admin:audit_download", args=[booking.chain]), "Download JSON"),
        )


def _link(url: str, label: str) -> str:
    return format_html('<a class="text-primary-600" href="{}">{}</a>', url, label)
