"""How the pages write times, flights and states."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from bookings.core import appointments
from bookings.core.labels import CABINS, REFINEMENTS
from bookings.core.products import PRODUCTS
from bookings.engine.visibility import Withheld
from bookings.models import Booking, Message, Quote
from bookings.summary.trip import TripSummary
from bookings.web.presenters.quotes import group_lines, repricing_of
from policy.engine import Outcome
from travelagent.accounts.models import User
from travelagent.assistant.proposal import Refinement
from travelagent.domain.money import Money
from travelagent.domain.offers import AnyOffer, Cabin, Slice

register = template.Library()
register.filter("grouped_lines", group_lines)
register.filter("repricing", repricing_of)

TONES = {
    Outcome.ALLOWED: "good",
    Outcome.WARNING: "warn",
    Outcome.NEEDS_REASON: "warn",
    Outcome.NEEDS_APPROVAL: "warn",
    Outcome.HIDDEN: "bad",
}
POLICY_LABELS = {
    Outcome.ALLOWED: gettext_lazy("In policy"),
    Outcome.WARNING: gettext_lazy("Allowed, with a warning"),
    Outcome.NEEDS_REASON: gettext_lazy("Needs a reason"),
    Outcome.NEEDS_APPROVAL: gettext_lazy("Needs approval"),
    Outcome.HIDDEN: gettext_lazy("Out of policy"),
}


@register.simple_tag
def icon(name: str) -> SafeString:
    """One of the symbols in trips/_icons.html."""
    return format_html('<svg class="icon" aria-hidden="true"><use href="#i-{}"/></svg>', name)


@register.simple_tag(takes_context=True)
def tab(context: template.RequestContext, route: str, label: str) -> SafeString:
    url = reverse(route)
    current = "page" if context.request.path == url else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, current, label)


@register.simple_tag(takes_context=True)
def phrase_of_wish(context: template.Context) -> str:
    """The context's `wish`, such as "without a stop", for a sentence to take whole."""
    product = PRODUCTS[context["results"].kind]
    if own := product.wish_phrases(context["request"]).get(context["wish"]):
        return own
    phrase = template.Engine.get_default().get_template("replies/_wish.txt").render(context)
    return phrase.strip()


@register.filter
def cabin(value: Cabin | None) -> str:
    return str(CABINS[value]) if value else ""


@register.filter
def refinement(value: Refinement | None) -> str:
    return str(REFINEMENTS[value]) if value else ""


@register.filter
def tone(outcome: Outcome) -> str:
    return TONES.get(outcome, "plain")


@register.filter
def policy_label(outcome: Outcome) -> str:
    return str(POLICY_LABELS[outcome])


@register.filter
def names(people: Sequence[User]) -> str:
    return str(get_text_list([str(person) for person in people], _("and")))


@register.filter
def summary_for(booking: Booking, viewer: User) -> TripSummary:
    return TripSummary(booking, viewer)


@register.filter
def trip_title(booking: Booking, viewer: User | None = None) -> str:
    return TripSummary(booking, viewer).title


@register.filter
def lines_without(message: Message, withheld: Withheld) -> list[str]:
    return [line for line in withheld.from_message(message).splitlines() if line.strip()]


@register.filter
def without(text: str, withheld: Withheld) -> str:
    return withheld.from_text(text)


@register.filter
def to_pay(offer: AnyOffer) -> Decimal:
    return max(offer.cost.amount, Decimal(0))


@register.filter
def minus(amount: Money, other: Money) -> Money:
    return amount - other


@register.filter
def unsigned(amount: Money) -> Money:
    return max(amount, amount * -1)


@register.filter
def days_later(journey: Slice) -> int:
    """By the calendars of its two airports, so it is negative across the date line."""
    return (journey.last.arrives_at.date() - journey.first.departs_at.date()).days


@register.filter
def stops(journey: Slice) -> str:
    changes = [
        before.destination
        if before.destination == after.origin
        else _("%(origin)s to %(destination)s")
        % {"origin": before.destination, "destination": after.origin}
        for before, after in pairwise(journey.segments)
    ]
    if not changes:
        return _("Nonstop")
    text = ngettext("%(number)d stop, %(airports)s", "%(number)d stops, %(airports)s", len(changes))
    return text % {"number": len(changes), "airports": ", ".join(changes)}


@register.filter
def fare(journeys: tuple[Slice, ...]) -> str:
    """Each fare family and cabin once, such as "Main Cabin · Economy"."""
    families = [journey.fare_family or _("Fare not named") for journey in journeys]
    cabins = [
        cabin(segment.cabin).title() if segment.cabin else _("Cabin not stated")
        for journey in journeys
        for segment in journey.segments
    ]
    return " · ".join(dict.fromkeys([*families, *cabins]))


@register.filter
def misses(offer: AnyOffer, booking: Booking) -> list[str]:
    return appointments.warnings(booking.request, [offer])


@register.simple_tag
def appointment_warnings(booking: Booking, quote: Quote) -> list[str]:
    return appointments.warnings(booking.request, (line.offer for line in quote.lines))


@register.filter
def due_on_site(quote: Quote) -> list[Money]:
    """What the quote's total leaves out, in each currency."""
    fees = [fee for line in quote.lines for fee in line.offer.due_on_site]
    return [
        Money.total((fee for fee in fees if fee.currency == currency), currency)
        for currency in dict.fromkeys(fee.currency for fee in fees)
    ]
