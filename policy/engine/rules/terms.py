"""Rules on advance purchase, refunds, rooms, stars and the dates of a stay."""

import re
from collections.abc import Hashable, Sequence
from datetime import timedelta
from functools import lru_cache
from typing import Literal

from pydantic import Field

from policy.engine import wording
from policy.engine.context import AnyOffer, RuleContext
from policy.engine.rules.base import (
    Breach,
    HotelRule,
    Product,
    ProductRule,
    SelectionRule,
    Subject,
)
from travelagent.domain.offers import FlightOffer, HotelOffer, Slice
from travelagent.domain.spelling import fold

_SMALL_HOURS = timedelta(hours=6)


class AdvanceRule(ProductRule):
    kind: Literal["advance"] = "advance"
    days: int = Field(ge=1)

    about = Subject.TIMING
    limit_name = "advance"
    otherwise = "a later booking"

    @property
    def demand(self) -> str:
        return f"book {self.product.plural} at least {wording.counted(self.days, 'day')} ahead"

    def check(self, offer: AnyOffer, context: RuleContext) -> Breach | None:
        ahead = max((offer.first_day - context.trip.today).days, 0)
        if ahead >= self.days:
            return None
        days = "day" if ahead == 1 else "days"
        return Breach(f"The {offer.kind} is booked {ahead} {days} ahead, not {self.days}")


class RefundRule(ProductRule):
    kind: Literal["refund"] = "refund"
    refundable: bool = True
    where_available: bool = False
    """Apply only when the same flights or hotel are also offered on the required terms."""

    about = Subject.TERMS
    limit_name = "refund"

    @property
    def compares(self) -> bool:
        return self.where_available

    @property
    def demand(self) -> str:
        where = " where there is a choice" if self.where_available else ""
        return f"book {_terms(self.refundable)} {self.product.plural}{where}"

    def check(self, offer: AnyOffer, context: RuleContext) -> Breach | None:
        if offer.refundable == self.refundable:
            return None
        fact = f"This {'rate' if offer.kind == 'hotel' else 'fare'} is {_terms(offer.refundable)}"
        if not self.where_available:
            return Breach(fact)
        fitting = (rival for rival in context.market if rival.refundable == self.refundable)
        choices = context.cached(
            ("refundable", self.refundable), lambda: set(map(_product_key, fitting))
        )
        if _product_key(offer) in choices:
            return Breach(f"{fact}, and a {_terms(self.refundable)} one is on offer")
        return None


class RoomRule(HotelRule):
    """Matches words, because suppliers describe rooms and properties only in free text."""

    kind: Literal["room"] = "room"
    required: tuple[str, ...] = ()
    barred: tuple[str, ...] = ()
    barred_properties: tuple[str, ...] = ()

    about = Subject.TERMS
    limit_name = "room"

    @property
    def demand(self) -> str:
        parts = [
            f"{words} {_quoted(names)}"
            for words, names in (
                ("book a room described as", self.required),
                ("avoid rooms described as", self.barred),
                ("avoid places described as", self.barred_properties),
            )
            if names
        ]
        return ", and ".join(parts)

    def check(self, offer: HotelOffer, context: RuleContext) -> Breach | None:
        if (self.required or self.barred) and not offer.room.strip():
            return Breach("The hotel did not describe the room")
        if word := mention(self.barred, offer.room):
            return Breach(f"{offer.room} is described as “{word}”")
        if word := mention(self.barred_properties, f"{offer.name} {offer.room}"):
            return Breach(f"{offer.name} is described as “{word}”")
        if self.required and not mention(self.required, offer.room):
            return Breach(f"{offer.room} is not described as {_quoted(self.required)}")
        return None


class StarsRule(HotelRule):
    kind: Literal["stars"] = "stars"
    fewest: float | None = None
    most: float | None = None

    about = Subject.TERMS
    limit_name = "stars"

    @property
    def demand(self) -> str:
        bounds = (("at least", self.fewest), ("at most", self.most))
        limits = (f"{word} {wording.counted(stars, 'star')}" for word, stars in bounds if stars)
        return f"a hotel has {' and '.join(limits)}"

    def check(self, offer: HotelOffer, context: RuleContext) -> Breach | None:
        if offer.stars is None:
            return Breach(f"The star rating of {offer.name} is not known")
        if self.most and offer.stars > self.most:
            return Breach(f"A {offer.stars:g}-star hotel is above the {self.most:g} allowed")
        if self.fewest and offer.stars < self.fewest:
            return Breach(f"A {offer.stars:g}-star hotel is below the {self.fewest:g} wanted")
        return None


class StayRule(SelectionRule):
    """Keeps hotel nights between the flights. Ignores a hotel booked without a flight."""

    kind: Literal["stay"] = "stay"
    night_before: bool = True
    """Whoever lands between midnight and 6 a.m. may have the room from the day before."""

    about = Subject.TIMING
    limit_name = "stay"
    otherwise = "any other night"

    @property
    def judges(self) -> Product:
        return Product.BOTH

    @property
    def demand(self) -> str:
        early = ", or from the night before when landing before 6 a.m." if self.night_before else ""
        return f"hotel nights fall between the flights{early}"

    def check_selection(self, offers: Sequence[AnyOffer], context: RuleContext) -> Breach | None:
        if len(offers) < 2:
            return None
        flights = [offer for offer in offers if isinstance(offer, FlightOffer)]
        legs = sorted(
            (journey for flight in flights for journey in flight.slices),
            key=lambda leg: leg.first.departs_at,
        )
        for hotel in (offer for offer in offers if isinstance(offer, HotelOffer)):
            if breach := self._check_stay(hotel, legs, context):
                return breach
        return None

    def _check_stay(
        self, hotel: HotelOffer, legs: Sequence[Slice], context: RuleContext
    ) -> Breach | None:
        came, goes = _journeys_around(hotel, legs, context)
        if came:
            lands = came.last.arrives_at
            if hotel.check_in < (lands - _SMALL_HOURS if self.night_before else lands).date():
                return Breach(
                    f"The stay begins on {wording.day(hotel.check_in)}, "
                    f"and the flight lands on {wording.day(lands)}"
                )
        if goes and hotel.check_out > (leaves := goes.first.departs_at.date()):
            way = "onward" if context.trip.request.stops else "home"
            return Breach(
                f"The stay ends on {wording.day(hotel.check_out)}, "
                f"and the flight {way} leaves on {wording.day(leaves)}"
            )
        return None


def _journeys_around(
    hotel: HotelOffer, legs: Sequence[Slice], context: RuleContext
) -> tuple[Slice | None, Slice | None]:
    """The journey that arrives in the hotel's city, and the one that leaves it."""
    ends = context.trip.ends_of(hotel)
    if ends is None or ends[1] is None:
        return next(iter(legs), None), legs[-1] if len(legs) > 1 else None
    airports = ends[1].airports
    return (
        next((leg for leg in legs if leg.last.destination in airports), None),
        next((leg for leg in legs if leg.first.origin in airports), None),
    )


@lru_cache(maxsize=4096)
def mention(phrases: tuple[str, ...], text: str) -> str | None:
    """The first phrase that the text holds as whole words, in the singular or the plural."""
    words = _words(text)
    return next((phrase for phrase in phrases if _words(phrase) in words), None)


def _words(text: str) -> str:
    words = (word.removesuffix("s") for word in re.findall(r"[^\W_]+", fold(text)))
    return f" {' '.join(words)} "


def _quoted(phrases: tuple[str, ...]) -> str:
    return wording.listed([f"“{phrase}”" for phrase in phrases])


def _terms(refundable: bool) -> str:
    return "refundable" if refundable else "non-refundable"


def _product_key(offer: AnyOffer) -> Hashable:
    if offer.kind == "hotel":
        return (offer.supplier, offer.property_id, offer.check_in, offer.check_out)
    return tuple(
        [(segment.carrier, segment.number, segment.departs_at) for segment in offer.segments]
    )
