"""The requests of Bargain Finder Max and of Revalidate Itinerary, which share one schema."""

from itertools import islice

from travelagent.domain.offers import Cabin, FlightOffer, Segment
from travelagent.suppliers.protocols import FlightQuery
from travelagent.suppliers.sabre.itineraries import Payload
from travelagent.suppliers.sabre.office import Json

CABIN_CODES = {
    Cabin.ECONOMY: "Y",
    Cabin.PREMIUM_ECONOMY: "S",
    Cabin.BUSINESS: "C",
    Cabin.FIRST: "F",
}
LOCAL_TIME = "%Y-%m-%dT%H:%M:%S"


def search(pcc: str, query: FlightQuery, most_itineraries: int, *, multiple_brands: bool) -> Json:
    legs = [
        {"DepartureDateTime": f"{leg.day}T00:00:00", **_route(leg.origin, leg.destination)}
        for leg in query.legs
    ]
    # NDC and low-cost fares are booked, ticketed and undone by other rules.
    sources = {"ATPCO": "Enable", "NDC": "Disable", "LCC": "Disable"}
    preferences: Json = {"TPA_Extensions": {"DataSources": sources}}
    if query.cabin:
        preferences["CabinPref"] = [{"Cabin": CABIN_CODES[query.cabin], "PreferLevel": "Preferred"}]
    if query.nonstop:
        preferences["MaxStopsQuantity"] = 0
    brands = {"SingleBrandedFare": True, "MultipleBrandedFares": multiple_brands}
    return _envelope(pcc, legs, preferences, query.adults, brands, most_itineraries)


def revalidation(pcc: str, offer: FlightOffer) -> Json:
    payload = Payload.model_validate(offer.payload)
    classes, brands = iter(payload.classes), iter(payload.brands)
    legs = []
    for journey in offer.slices:
        chosen: Json = {"Flight": [_flight(segment, next(classes)) for segment in journey.segments]}
        # One booking class can carry several brands, and Sabre would price the cheapest.
        codes = set(islice(brands, len(journey.segments)))
        if len(codes) == 1 and (code := codes.pop()):
            chosen["BrandFilters"] = {"Brand": [{"Code": code, "PreferLevel": "Preferred"}]}
        legs.append(
            {
                "DepartureDateTime": journey.first.departs_at.strftime(LOCAL_TIME),
                **_route(journey.first.origin, journey.last.destination),
                "TPA_Extensions": chosen,
            }
        )
    in_these_classes = {"TPA_Extensions": {"VerificationItinCallLogic": {"Value": "M"}}}
    return _envelope(pcc, legs, in_these_classes, payload.adults, {"SingleBrandedFare": True})


def _envelope(
    pcc: str, legs: list[Json], preferences: Json, adults: int, brands: Json, most: int = 50
) -> Json:
    requestor = {"Type": "1", "ID": "1", "CompanyName": {"Code": "TN"}}
    with_penalties = {"VoluntaryChanges": {"Match": "Info"}}
    party = {"Code": "ADT", "Quantity": adults, "TPA_Extensions": with_penalties}
    return {
        "OTA_AirLowFareSearchRQ": {
            "Version": "5",
            "POS": {"Source": [{"PseudoCityCode": pcc, "RequestorID": requestor}]},
            "OriginDestinationInformation": [
                {"RPH": str(number), **leg} for number, leg in enumerate(legs, 1)
            ],
            "TravelPreferences": preferences,
            "TravelerInfoSummary": {
                "AirTravelerAvail": [{"PassengerTypeQuantity": [party]}],
                "PriceRequestInformation": {"TPA_Extensions": {"BrandedFareIndicators": brands}},
            },
            "TPA_Extensions": {"IntelliSellTransaction": {"RequestType": {"Name": f"{most}ITINS"}}},
        }
    }


def _flight(segment: Segment, booking_class: str) -> Json:
    return {
        "Type": "A",
        "Number": int(segment.number),
        "ClassOfService": booking_class,
        "DepartureDateTime": segment.departs_at.strftime(LOCAL_TIME),
        "ArrivalDateTime": segment.arrives_at.strftime(LOCAL_TIME),
        **_route(segment.origin, segment.destination),
        "Airline": {
            "Marketing": segment.carrier,
            "Operating": segment.operating_carrier or segment.carrier,
        },
    }


def _route(origin: str, destination: str) -> Json:
    return {
        "OriginLocation": {"LocationCode": origin},
        "DestinationLocation": {"LocationCode": destination},
    }
