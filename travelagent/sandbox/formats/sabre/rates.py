"""Hotels, their rates and a booked room, as Sabre shows them."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import digits

from travelagent.domain.money import Money
from travelagent.domain.trips import Facility
from travelagent.sandbox import chance
from travelagent.sandbox.formats.sabre.bookings import FIRST_ITEM_ID, totals
from travelagent.sandbox.hotels.desk import Offer, Reservation
from travelagent.sandbox.hotels.properties import Property
from travelagent.sandbox.hotels.rates import Plan
from travelagent.sandbox.prices import tax_in_rate
from travelagent.sandbox.wire import Json

GUARANTEES = {
    "PAYMENTCARD": (5, "Credit card"),
    "AGENCY_NAME": (18, "Travel agency name/address"),
    "AGENCY_IATA": (19, "Travel agency IATA number"),
}
AMENITIES = {
    Facility.GYM: {"Code": "48", "Description": "Health club"},
    Facility.PARKING: {"Code": "42", "Description": "Free parking"},
    Facility.WIFI: {"Code": "261", "Description": "High speed wireless"},
    Facility.POOL: {"Code": "71", "Description": "Pool"},
    Facility.AIRPORT_SHUTTLE: {"Code": "282", "Description": "Airport shuttle service"},
}


@dataclass(frozen=True, slots=True)
class Source:
    """Who supplies a rate, and what they accept for it."""

    code: str
    policy: str
    accepts: tuple[str, ...]


def source_of(plan: Plan) -> Source:
    """A search shows one rate of each source, so each plan has its own. One takes only cards."""
    if not plan.refundable:
        return Source("112", "DEPOSIT", ("PAYMENTCARD", "AGENCY_NAME"))
    if plan.breakfast:
        return Source("113", "GUARANTEE", ("PAYMENTCARD",))
    return Source("100", "GUARANTEE", tuple(GUARANTEES))


def hotel_code(hotel: Property) -> str:
    """Nine digits. For a listed hotel they spell out its id: three letters, and a position."""
    if hotel.id.startswith("lp00"):
        return f"9{chance.token(8, hotel.id, alphabet=digits)}"
    letters = "".join(str(byte) for byte in bytes.fromhex(hotel.id[2:8]))
    return f"1{letters}{int(hotel.id[8:-2], 16):02d}"


def city_in(code: str) -> str:
    return "".join(chr(int(code[at : at + 2])) for at in (1, 3, 5)) if len(code) == 9 else ""


def hotel_info(hotel: Property) -> Json:
    address = {
        "AddressLine1": hotel.address,
        "CityName": {"value": hotel.city},
        "CountryName": {"Code": hotel.country},
    }
    return {
        "HotelCode": hotel_code(hotel),
        "CodeContext": "GLOBAL",
        "HotelName": hotel.name,
        **({"ChainName": hotel.chain} if hotel.chain else {}),
        "Amenities": {"Amenity": [AMENITIES[facility] for facility in hotel.facilities]},
        "SabreRating": f"{hotel.stars:.1f}",
        "LocationInfo": {
            "Latitude": str(hotel.latitude),
            "Longitude": str(hotel.longitude),
            "Address": address,
        },
    }


def image_info(hotel: Property) -> Json:
    """At Sabre's own host, for which an adapter in the sandbox substitutes /pictures."""
    image = {"Url": f"http://vcmp-hotels.cert.sabre.com/image/{hotel.id}.svg", "Type": "MEDIUM"}
    return {"HotelImageInfo": {"ImageItem": {"Image": image}}}


def listing(offers: Sequence[Offer], rate_fields: Sequence[str], breakfast_field: str) -> Json:
    rooms = [
        {
            "RoomIndex": 1,
            "RoomDescription": {"Name": offer.rate.plan.room},
            "RatePlans": {"RatePlan": [_plan(offer, rate_fields, breakfast_field)]},
        }
        for offer in offers
    ]
    return {
        "HotelInfo": hotel_info(offers[0].rate.hotel),
        "HotelRateInfo": {"Rooms": {"Room": rooms}},
    }


def booking(reservation: Reservation) -> Json:
    """A cancelled room is simply gone from its PNR."""
    shown = {"bookingId": reservation.id, "isTicketed": False, **reservation.guests}
    if reservation.cancelled_at:
        return shown
    offer, rate = reservation.offer, reservation.offer.rate
    hotel: Json = {
        "itemId": str(FIRST_ITEM_ID),
        "confirmationId": chance.token(8, reservation.id, alphabet=digits),
        "hotelName": rate.hotel.name,
        "propertyId": hotel_code(rate.hotel),
        "address": {"street": rate.hotel.address, "countryCode": rate.hotel.country},
        "checkInDate": str(rate.stay.check_in),
        "checkInTime": "15:00",
        "checkOutDate": str(rate.stay.check_out),
        "checkOutTime": "11:00",
        "hotelStatusCode": "HK",
        "isRefundable": offer.free_until is not None,
        "paymentPolicy": source_of(rate.plan).policy,
        "payment": totals(offer.price + rate.due_at_hotel) | {"fees": _text(rate.due_at_hotel)},
    }
    if offer.free_until:
        hotel["refundPenalties"] = [
            {
                "applicableFromDate": start,
                "penalty": {"amount": _text(kept), "currencyCode": kept.currency},
            }
            for start, kept in offer.penalties(offer.price).items()
        ]
    return shown | {"hotels": [hotel]}


def _plan(offer: Offer, rate_fields: Sequence[str], breakfast_field: str) -> Json:
    plan, price, fees = offer.rate.plan, offer.price, offer.rate.due_at_hotel
    source, tax = source_of(plan), tax_in_rate(price)
    penalty: Json = {"Refundable": offer.free_until is not None}
    if offer.free_until:
        penalty["Deadline"] = {"AbsoluteDeadline": offer.free_until}
    accepted = [
        {"GuaranteeTypeCode": code, "GuaranteeTypeDescription": name}
        for code, name in map(GUARANTEES.__getitem__, source.accepts)
    ]
    rate = {
        "AmountBeforeTax": _text(price - tax),
        "AmountAfterTax": _text(price),
        "CurrencyCode": price.currency,
        "AdditionalFeesInclusive": False,
        "Taxes": {"Amount": _text(tax), "CurrencyCode": price.currency},
        "Fees": {"Amount": _text(fees), "CurrencyCode": fees.currency},
        "CancelPenalties": {"CancelPenalty": [penalty]},
        "Guarantee": {
            "GuaranteeType": "DEP" if source.policy == "DEPOSIT" else "GUAR",
            "GuaranteesAccepted": {"GuaranteeAccepted": accepted},
        },
    }
    return {
        "PrepaidIndicator": not plan.refundable,
        "RateSource": source.code,
        "RateKey": offer.id,
        "MealsIncluded": {breakfast_field: plan.breakfast},
        **dict.fromkeys(rate_fields, rate),
    }


def _text(amount: Money) -> str:
    return f"{amount.amount:f}"
