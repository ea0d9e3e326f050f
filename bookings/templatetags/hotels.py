"""What the templates of hotels need: distances, deadlines, pictures and the map."""

from django import template
from django.conf import settings

from bookings.core import measures
from bookings.core.products import hotel_ranking
from bookings.core.products.hotel_wishes import FACILITIES
from bookings.shopping import landmarks
from bookings.web.presenters.hotel_map import lay_out
from bookings.web.presenters.results import Panel
from bookings.web.views import pictures
from travelagent.domain.money import Money
from travelagent.domain.offers import HotelOffer
from travelagent.formats import brief

register = template.Library()

register.filter("distance", hotel_ranking.distance_in_words)
register.filter("locations", landmarks.locate)
register.filter("picture_address", pictures.address_of)
register.filter(measures.kilometres)
register.filter(measures.tenths)


@register.filter
def rounded(price: Money) -> str:
    return brief(Money.of(round(price.amount), price.currency))


@register.filter
def facility_labels(offer: HotelOffer) -> list[str]:
    return [str(label) for facility, label in FACILITIES.items() if facility in offer.facilities]


@register.inclusion_tag("trips/products/hotel/map.html")
def hotel_map(panel: Panel) -> dict[str, object]:
    return {"map": lay_out(panel, settings.MAP_TILES_URL), "credit": settings.MAP_TILES_CREDIT}
