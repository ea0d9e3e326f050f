"""Lets a template word and draw any kind of product without naming one."""

from django import template

from bookings.core.products import PRODUCTS
from travelagent.domain.offers import AnyOffer

register = template.Library()


@register.simple_tag
def sentence(kind: str, key: str, **values: object) -> str:
    return PRODUCTS[kind].say(key, **values)


@register.filter
def product_template(offer: AnyOffer, name: str) -> str:
    return PRODUCTS[offer.kind].template(name)


@register.filter
def price_label(offer: AnyOffer) -> str:
    return PRODUCTS[offer.kind].price_label(offer)
