"""Trips and offers with only the facts that a test cares about."""

from datetime import date, datetime, timedelta
from itertools import count

from policy.engine import ExchangeRate, Policy, Trip, judge_offers, judge_selection
from travelagent.domain.airlines import airline_name
from travelagent.domain.money import Money
from travelagent.domain.offers import Cabin, FlightOffer, HotelOffer, Segment, Slice
from travelagent.domain.trips import Place, TripKind, TripRequest

TODAY = date(2025, 12, 1)
FAMILIES = {
    Cabin.ECONOMY: "Main Cabin",
    Cabin.PREMIUM_ECONOMY: "Premium Economy",
    Cabin.BUSINESS: "Business",
    Cabin.FIRST: "First",
    None: "Main Cabin",
}
_ids = count(1)


def usd(amount):
    return Money.of(amount, "USD")


def gbp(amount):
    return Money.of(amount, "GBP")


def money(price):
    return price if price is None or isinstance(price, Money) else usd(price)


def rate(base, quote, value, day=TODAY):
    return ExchangeRate(base=base, quote=quote, rate=value, day=day)


def place(city, region, country):
    return Place(
        city=city,
        region=region,
        country=country,
        latitude=0,
        longitude=0,
        time_zone="UTC",
        code="XXX",
        airports=("XXX",),
    )


CHICAGO = place("Chicago", "IL", "US")
NEW_YORK = place("New York", "NY", "US")
HONOLULU = place("Honolulu", "HI", "US")
LONDON = place("London", "ENG", "GB")
LEEDS = place("Leeds", "ENG", "GB")
PARIS = place("Paris", "11", "FR")


def trip(to=NEW_YORK, origin=CHICAGO, home="US", request=None, **facts):
    request = TripRequest(kind=TripKind.BOTH, origin=origin, destination=to, **request or {})
    return Trip(**{"today": TODAY, "request": request, "home_country": home, **facts})


def leg(hours=(2,), leaves="2026-02-09T09:00Z", cabin=Cabin.ECONOMY, carrier="AA", **facts):
    """`hours` alternates between flights and stops."""
    clock, segments = datetime.fromisoformat(leaves), []
    for index, length in enumerate(hours):
        start, clock = clock, clock + timedelta(hours=length)
        if index % 2 == 0:
            segments.append(
                Segment(
                    origin="ORD",
                    destination="JFK",
                    departs_at=start,
                    arrives_at=clock,
                    carrier=carrier,
                    carrier_name=airline_name(carrier),
                    number=str(100 + index),
                    operating_carrier=facts.get("operator"),
                    cabin=cabin,
                )
            )
    return Slice(segments=segments, fare_family=facts.get("family", FAMILIES[cabin]))


def flight(price=300, *, legs=None, refundable=False, penalty=None, **one_leg):
    legs = legs or [leg(**one_leg)]
    return FlightOffer(
        supplier="test",
        id=f"flight-{next(_ids)}",
        price=money(price),
        airline=legs[0].first.carrier,
        airline_name=legs[0].first.carrier_name,
        slices=legs,
        holdable=True,
        refundable=refundable,
        refund_penalty=money(penalty),
    )


def hotel(nightly=200, *, tax=0, nights=1, check_in="2026-02-09", refundable=False, **facts):
    """`nightly` is before `tax`. A tax of None is one that the supplier did not state."""
    room = money(nightly)
    taxes = None if tax is None else Money.of(tax, room.currency) * nights
    start = date.fromisoformat(check_in)
    defaults = {
        "supplier": "test",
        "id": f"hotel-{next(_ids)}",
        "price": room * nights + taxes if taxes else room * nights,
        "taxes": taxes,
        "property_id": "p1",
        "name": "The Alder",
        "city": "New York",
        "country": "US",
        "stars": 3,
        "room": "Standard Room",
        "check_in": start,
        "check_out": start + timedelta(nights),
        "free_until": datetime.fromisoformat("2026-02-01T00:00Z") if refundable else None,
    }
    return HotelOffer(**defaults | facts)


def policy(*rules, **settings):
    return Policy(version=3, rules=rules, **settings)


def verdict(policy, offer, on=None, among=()):
    return judge_offers(policy, on or trip(), [offer, *among])[0]


def selection(policy, *offers, on=None, among=()):
    return judge_selection(policy, on or trip(), offers, among)


def why(verdict):
    return [finding.explanation for finding in verdict.findings]
