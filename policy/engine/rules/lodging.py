"""What a hotel night may cost."""

from datetime import date, timedelta
from decimal import Decimal
from statistics import median
from typing import Literal, NamedTuple

from pydantic import Field

from policy.engine import wording
from policy.engine.caps import Cap, CapIndex, Locality, Night, city_key, last_night, night_in
from policy.engine.context import AnyOffer, RuleContext
from policy.engine.rules.base import Breach, HotelRule, Subject
from policy.engine.scope import Extent, Fit, Narrowness
from travelagent.domain.money import Money
from travelagent.domain.offers import HotelOffer


class Limit(NamedTuple):
    money: Money
    where: str
    """The place as a breach names it, after the words "the $350 cap for"."""


class NightlyRule(HotelRule):
    """Suppliers price the whole stay, so each night costs an equal share."""

    with_tax: bool = True
    with_breakfast: bool = False
    breakfast_value: Money | None = None
    """Added to a rate without breakfast, or taken off one with it, to match the cap."""
    by_hotel_city: bool = False
    """Use the cap of the hotel's own city, instead of that of the trip's destination."""
    market_lifts: bool = False
    """Raise the cap to the search's median nightly rate, when that is higher."""

    about = Subject.HOTEL_PRICE
    limit_name = "hotel_cap"
    otherwise = "anything more"

    @property
    def compares(self) -> bool:
        return self.market_lifts

    @property
    def basis(self) -> str:
        basis = "tax included" if self.with_tax else "before tax"
        if self.with_breakfast:
            basis = "tax and breakfast included" if self.with_tax else f"{basis}, with breakfast"
        if value := self.breakfast_value:
            left_out = "" if self.with_breakfast else " and left out"
            basis += f" (breakfast is valued at {value.brief}{left_out})"
        if self.by_hotel_city:
            basis += ", by the hotel’s own city"
        return basis + (", or the median rate if that is higher" if self.market_lifts else "")

    def limits(self, offer: HotelOffer, context: RuleContext) -> list[Limit] | Breach:
        """Every cap that applies to a night of the stay, or a breach if one is unknown."""
        raise NotImplementedError

    def check(self, offer: HotelOffer, context: RuleContext) -> Breach | None:
        stay = (id(self), offer.city, offer.country, offer.check_in, offer.check_out)
        limits = context.cached(stay, lambda: self.limits(offer, context))
        if isinstance(limits, Breach):
            return limits
        for limit, where in limits:
            cap, currency = limit.amount, limit.currency
            cost = self.night_cost(offer, currency, context)
            if cost <= cap:
                continue
            name = "cap"
            if self.market_lifts and (usual := self._median(currency, context)) > cap:
                cap, name = usual, "median rate"
            if cost > cap:
                return Breach(
                    f"{wording.price(cost, currency)} a night{self._caveat(offer)} is above "
                    f"the {wording.price(cap, currency)} {name} for {where}"
                )
        return None

    def locality(self, offer: HotelOffer, context: RuleContext) -> Locality:
        place = context.trip.request.destination
        if place and not self.by_hotel_city:
            return Locality(city=place.city, region=place.region, country=place.country)
        # Suppliers give no state, so it is known only for the city that the traveler named.
        same_name = place and city_key(place.city) == city_key(offer.city)
        region = place.region if place and same_name and place.country == offer.country else None
        return Locality(city=offer.city, region=region, country=offer.country)

    def night_cost(self, offer: HotelOffer, currency: str, context: RuleContext) -> Decimal:
        convert = context.exchange.convert
        if self.with_tax:
            cost = context.cost(offer, currency)
        else:
            cost = convert(offer.price.amount, offer.price.currency, currency)
            if offer.taxes is not None:
                cost -= convert(offer.taxes.amount, offer.taxes.currency, currency)
        cost /= offer.nights
        if (value := self.breakfast_value) is not None and offer.breakfast != self.with_breakfast:
            breakfast = convert(value.amount, value.currency, currency)
            cost += breakfast if self.with_breakfast else -breakfast
        return cost

    def _median(self, currency: str, context: RuleContext) -> Decimal:
        def work() -> Decimal:
            hotels = (offer for offer in context.market if isinstance(offer, HotelOffer))
            nights = [self.night_cost(hotel, currency, context) for hotel in hotels]
            return median(nights or [Decimal(0)])

        return context.cached((id(self), currency), work)

    def _caveat(self, offer: HotelOffer) -> str:
        notes = []
        if not self.with_tax:
            notes.append("its tax not stated" if offer.taxes is None else "before tax")
        elif offer.due_at_hotel:
            notes.append("with fees due at the hotel")
        if self.breakfast_value is not None and offer.breakfast != self.with_breakfast:
            notes.append("with breakfast added" if self.with_breakfast else "less breakfast")
        return f" ({', '.join(notes)})" if notes else ""


class HotelCapRule(NightlyRule):
    kind: Literal["hotel_cap"] = "hotel_cap"
    limit: Money
    cities: tuple[Locality, ...] = ()

    @property
    def demand(self) -> str:
        where = f" in {wording.listed(map(str, self.cities))}" if self.cities else ""
        return f"a hotel{where} may cost up to {self.limit.brief} a night, {self.basis}"

    def fit(self, offer: AnyOffer, context: RuleContext) -> Fit | None:
        fit = super().fit(offer, context)
        if not (fit and self.cities and isinstance(offer, HotelOffer)):
            return fit
        where = self.locality(offer, context)
        if not any(city.may_be(where) for city in self.cities):
            return None
        return fit._replace(narrowness=fit.narrowness._replace(extent=Extent.CITY))

    def limits(self, offer: HotelOffer, context: RuleContext) -> list[Limit]:
        return [Limit(self.limit, self.locality(offer, context).city)]


class CapTableRule(NightlyRule):
    kind: Literal["cap_table"] = "cap_table"
    name: str
    caps: tuple[Cap, ...] = Field(min_length=1)

    @property
    def last_night(self) -> date | None:
        """The last night before the table expires, or None when a row has no end."""
        return last_night(self.caps)

    @property
    def demand(self) -> str:
        size = wording.counted(len(self.caps), "rate")
        until = f", until {wording.day(last)}" if (last := self.last_night) else ""
        return (
            f"each hotel night may cost up to its rate in the table “{self.name}” "
            f"({size}{until}), {self.basis}"
        )

    def fit(self, offer: AnyOffer, context: RuleContext) -> Fit | None:
        fit = super().fit(offer, context)
        if not (fit and isinstance(offer, HotelOffer)):
            return fit
        nights = self._nights(offer, context)
        if not nights:
            # The table omits this place, so any other cap wins. Failing that, `check` says so.
            return Fit(Narrowness(extent=-1), fit.certain)
        rows = [row for night in nights for row in night.rows]
        known = all(night.is_known for night in nights)
        if not known:
            rows = self._layers(self.locality(offer, context), context)[0]
        extents = (
            Extent.CITY if row.place else Extent.COUNTRY if row.country else 0 for row in rows
        )
        extent = max(fit.narrowness.extent, *extents)
        return Fit(fit.narrowness._replace(extent=extent), fit.certain and known)

    def limits(self, offer: HotelOffer, context: RuleContext) -> list[Limit] | Breach:
        where, nights = self.locality(offer, context), self._nights(offer, context)
        if not nights:
            return Breach(f"The table “{self.name}” has no cap for {where}")
        first_nights: dict[Money, tuple[date, Cap]] = {}
        for night in nights:
            if not night.is_known:
                return self._ambiguity(where, night.rows) if night.rows else self._gap(where, night)
            # A season overrides the same place's all-year rate.
            row = max(night.rows, key=lambda cap: cap.start is not None or cap.end is not None)
            first_nights.setdefault(row.limit, (night.day, row))
        dated = len(first_nights) > 1
        return [
            Limit(
                limit,
                where.city
                + (f" on {wording.day(night)}" if dated else "")
                + ("" if row.place else ", by the table’s default rate"),
            )
            for limit, (night, row) in sorted(first_nights.items(), key=lambda pair: pair[0].amount)
        ]

    def _nights(self, offer: HotelOffer, context: RuleContext) -> list[Night]:
        """Empty where the table has no row for the place."""
        layers = self._layers(self.locality(offer, context), context)
        days = (offer.check_in + timedelta(days) for days in range(offer.nights))
        return [night_in(layers, day) for day in days] if layers else []

    def _layers(self, where: Locality, context: RuleContext) -> list[list[Cap]]:
        return context.cached((id(self), "index"), lambda: CapIndex(self.caps)).layers(where)

    def _gap(self, where: Locality, night: Night) -> Breach:
        last = self.last_night
        if last and night.day > last:
            return Breach(f"The table “{self.name}” expired on {wording.day(last)}")
        if night.expired_on:
            ended = wording.day(night.expired_on)
            return Breach(f"The rate for {where} in the table “{self.name}” expired on {ended}")
        return Breach(f"The table “{self.name}” has no cap for {where} on {wording.day(night.day)}")

    def _ambiguity(self, where: Locality, rows: list[Cap]) -> Breach:
        choices = (
            f"{', '.join(filter(None, [row.place, row.region or row.country]))} ({row.limit.brief})"
            for row in rows
        )
        return Breach(f"Which {where} is meant: {wording.listed(choices)}?")
