"""Search results, which Travelport keeps for a while so that later calls can refer to them."""

from collections import Counter
from datetime import timedelta

from travelagent.domain.airports import find_airport
from travelagent.domain.offers import Cabin
from travelagent.sandbox.faults import Context
from travelagent.sandbox.flights.fares import Leg, Query
from travelagent.sandbox.flights.gds import GdsDesk
from travelagent.sandbox.flights.timetable import Journey
from travelagent.sandbox.formats.travelport import payloads, requests
from travelagent.sandbox.prices import discounts
from travelagent.sandbox.refusals import Reason, RefusedError
from travelagent.sandbox.store import Row, Store, Table
from travelagent.sandbox.wire import Json

LIFETIME = timedelta(minutes=12)
MAX_UPSELLS = 4
CABINS = {name: cabin for cabin, name in payloads.CABINS.items()} | {"PremiumFirst": Cabin.FIRST}
CONNECTIONS = {"NonStopDirect": 0, "StopDirect": 0, "SingleConnection": 1, "DoubleConnection": 2}


class Catalog(Row):
    legs: int
    offers: tuple[str, ...]


class Catalogs:
    def __init__(self, store: Store, desk: GdsDesk) -> None:
        self._store, self._desk = store, desk
        self._kept = Table(store, "travelport catalog", Catalog)

    def search(self, criteria: requests.Criteria, ctx: Context) -> Json:
        upsells = min(criteria.max_number_of_upsells_to_return, MAX_UPSELLS)
        brands: Counter[tuple[Journey, ...]] = Counter()
        offers = []
        shares = discounts(
            (card.supplier for card in criteria.passengers[0].loyalty),
            (account.supplier for account in criteria.pricing.organizations.identifiers),
        )
        found = self._desk.search(_query(criteria), ctx, discounts=shares)
        for offer in sorted(found, key=lambda offer: offer.price.amount):
            brands[offer.fare.journeys] += 1
            if brands[offer.fare.journeys] <= 1 + upsells:
                offers.append(offer)
        if not offers:
            raise RefusedError(Reason.NOT_FOUND, "NO OFFERS FOUND FOR API CONTENT", code="1576")
        if not criteria.offers_per_page:
            return payloads.catalog(None, offers)
        offers = offers[: criteria.offers_per_page]
        catalog = Catalog(
            id=self._store.new_id(),
            created_at=ctx.now,
            legs=len(criteria.legs),
            offers=tuple(offer.id for offer in offers),
        )
        return payloads.catalog(self._kept.add(catalog).id, offers)

    def find(self, selection: requests.Selection, ctx: Context) -> str:
        """The id of the offer that those legs make together."""
        catalog = self._kept.get(selection.catalog.identifier.value)
        if catalog is None or ctx.now >= catalog.created_at + LIFETIME:
            raise RefusedError(Reason.OFFER_EXPIRED, "The search's results are no longer kept.")
        listed = {
            (f"o{leg + 1}", payloads.product_id(position, leg, catalog.legs)): (offer, leg)
            for position, offer in enumerate(catalog.offers)
            for leg in range(catalog.legs)
        }
        ids = [
            (leg.offering.identifier.value, leg.products[0].identifier.value)
            for leg in selection.legs
        ]
        if not all(key in listed for key in ids):
            raise RefusedError(Reason.UNKNOWN_OFFER, "There is no such offering or product.")
        offer = listed[ids[0]][0]
        if [listed[key] for key in ids] != [(offer, leg) for leg in range(catalog.legs)]:
            raise RefusedError(Reason.OFFER_GONE, "No fare combines those legs.")
        return offer


def _query(criteria: requests.Criteria) -> Query:
    cabins = [CABINS[name] for wanted in criteria.modifiers.cabins for name in wanted.cabins]
    # Without its @type, a preference is silently ignored.
    limits = [
        CONNECTIONS[preference.flight_type.connection_type]
        for preference in criteria.modifiers.connections
        if preference.kind == "ConnectionPreferencesAir"
    ]
    return Query(
        legs=tuple(
            Leg(_widened(leg.origin), _widened(leg.destination), leg.departure_date)
            for leg in criteria.legs
        ),
        seats=criteria.passengers[0].number,
        cabin=cabins[0] if cabins else None,
        max_connections=min(limits, default=1),
    )


def _widened(place: requests.Place) -> str:
    airport = find_airport(place.value)
    narrow = place.city_or_airport == "Airport Only"
    return airport.city_codes[0] if airport and not narrow else place.value
