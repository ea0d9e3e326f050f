"""Marks the fares that an airline credit could pay for."""

from django import template

from bookings.models import AirlineCredit
from bookings.web.presenters.trip import TripPage
from travelagent.domain.offers import AnyOffer

register = template.Library()


@register.filter
def credit_on(offer: AnyOffer, page: TripPage) -> AirlineCredit | None:
    return page.credits.spendable_on(offer) if page.may_choose else None
