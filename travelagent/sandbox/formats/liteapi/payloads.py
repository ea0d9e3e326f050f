"""What LiteAPI answers. Each endpoint has its own spelling of the same facts."""

from collections.abc import Sequence
from datetime import datetime

from travelagent.domain.money import Money
from travelagent.domain.trips import Facility
from travelagent.sandbox import chance
from travelagent.sandbox.hotels.desk import Offer, Prebook, Reservation
from travelagent.sandbox.hotels.properties import Property
from travelagent.sandbox.hotels.venues import Venue
from travelagent.sandbox.prices import tax_in_rate
from travelagent.sandbox.wire import Json

SUPPLIER = {"supplier": "nuitee", "supplierId": 2}
PICTURES = "https://static.cupid.travel/hotels"
"""LiteAPI's own host, for which an adapter in the sandbox substitutes /pictures."""
FACILITIES = {
    Facility.GYM: (11, "Fitness center"),
    Facility.PARKING: (857, "Covered parking"),
    Facility.WIFI: (107, "Free WiFi"),
    Facility.POOL: (301, "Swimming pool"),
    Facility.AIRPORT_SHUTTLE: (17, "Airport shuttle"),
}


def rates(offers: Sequence[Offer]) -> Json:
    """The offers of one hotel."""
    return {
        "hotelId": offers[0].rate.hotel.id,
        "roomTypes": [
            {
                "offerId": offer.id,
                "roomTypeId": _room_type_id(offer),
                **SUPPLIER,
                "rates": _room_rates(offer),
                "offerRetailRate": _money(offer.price),
                "offerInitialPrice": _money(offer.price),
                "priceType": "commission",
                "rateType": "standard",
            }
            for offer in offers
        ],
    }


def searched_hotel(hotel: Property) -> Json:
    return {
        **_hotel(hotel),
        **_location(hotel),
        "country_code": hotel.country,
        "city_name": hotel.city,
        "stars": hotel.stars,
        "review_count": hotel.review_count,
    }


def listed_hotel(hotel: Property) -> Json:
    return {
        **_hotel(hotel),
        **_location(hotel),
        "country": hotel.country.lower(),
        "city": hotel.city,
        "stars": hotel.stars,
        "reviewCount": hotel.review_count,
        "chain": hotel.chain or "Not Available",
        "facilityIds": [FACILITIES[facility][0] for facility in hotel.facilities],
    }


def facilities() -> list[Json]:
    return [{"facility_id": number, "facility": name} for number, name in FACILITIES.values()]


def suggested_place(venue: Venue) -> Json:
    return {"placeId": venue.id, "displayName": venue.name, "formattedAddress": venue.address}


def place(venue: Venue) -> Json:
    location = {"latitude": venue.latitude, "longitude": venue.longitude}
    return {"displayName": venue.name, "location": location}


def hotel_details(hotel: Property) -> Json:
    return {
        **_hotel(hotel),
        "location": _location(hotel),
        "country": hotel.country.lower(),
        "city": hotel.city,
        "starRating": hotel.stars,
        "hotelDescription": "A fictional hotel.",
        "checkinCheckoutTimes": {"checkin_start": "03:00 PM", "checkout": "11:00 AM"},
    }


def prebook(prebook: Prebook) -> Json:
    offer = prebook.offer
    rise = offer.room_price.amount / prebook.searched_room_price.amount - 1
    return {
        "prebookId": prebook.id,
        "offerId": offer.id,
        "hotelId": offer.rate.hotel.id,
        **_stay(offer),
        **SUPPLIER,
        "roomTypes": [{"rates": _room_rates(offer)}],
        "price": _number(offer.price),
        "priceType": "commission",
        "priceDifferencePercent": round(100 * rise),
        "cancellationChanged": False,
        "boardChanged": False,
        "termsAndConditions": "",
        "paymentTypes": ["NUITEE_PAY"],
    }


def booking(reservation: Reservation, rooms_key: str = "bookedRooms") -> Json:
    offer = reservation.offer
    payload = {
        "bookingId": reservation.id,
        "clientReference": reservation.our_reference or "",
        "prebookId": reservation.prebook_id,
        "supplierBookingId": reservation.id,
        **SUPPLIER,
        "status": status(reservation),
        **_stay(offer),
        "hotel": {"hotelId": offer.rate.hotel.id, "name": offer.rate.hotel.name},
        rooms_key: _booked_rooms(reservation),
        "holder": reservation.guests["holder"],
        "customTags": reservation.guests["customTags"],
        "createdAt": reservation.created_at,
        "updatedAt": reservation.cancelled_at or reservation.created_at,
        "cancelledAt": reservation.cancelled_at,
        "cancellationPolicies": _policies(offer, offer.price),
        "price": _number(offer.price),
        "sellingPrice": str(offer.price.amount),
        "amountRefunded": _refunded(reservation),
        "tag": _tag(offer.free_until),
    }
    if offer.free_until:
        payload["lastFreeCancellationDate"] = offer.free_until
    return payload


def booking_row(reservation: Reservation) -> Json:
    offer, holder = reservation.offer, reservation.guests["holder"]
    return {
        "id": chance.between(1, 10**9, reservation.id),
        # The schema requires the first spelling, and its example has only the second.
        "bookingId": reservation.id,
        "booking_Id": reservation.id,
        "prebook_Id": reservation.prebook_id,
        "client_reference": reservation.our_reference or "",
        "status": status(reservation),
        **_stay(offer),
        "hotelId": offer.rate.hotel.id,
        "Hotel_name": offer.rate.hotel.name,
        "firstName": holder["firstName"],
        "lastName": holder["lastName"],
        "email": holder["email"],
        "retail_rate": str(offer.price.amount),
        "amount_refunded": _refunded(reservation),
        "tag": _tag(offer.free_until),
        "last_free_cancellation_date": offer.free_until or "0001-01-01T00:00:00Z",
        "created_at": reservation.created_at,
        "updated_at": reservation.cancelled_at or reservation.created_at,
        "cancelled_at": reservation.cancelled_at,
        "sandbox": 1,
    }


def cancellation(reservation: Reservation) -> Json:
    return {
        "bookingId": reservation.id,
        "status": status(reservation),
        "cancellation_fee": _number(reservation.penalty),
        "refund_amount": _refunded(reservation),
        "currency": reservation.offer.price.currency,
    }


def status(reservation: Reservation) -> str:
    if reservation.cancelled_at is None:
        return "CONFIRMED"
    return "CANCELLED_WITH_CHARGES" if reservation.penalty else "CANCELLED"


def _hotel(hotel: Property) -> Json:
    return {
        "id": hotel.id,
        "name": hotel.name,
        "address": hotel.address,
        "rating": hotel.rating,
        "main_photo": f"{PICTURES}/{hotel.id}.svg",
        "thumbnail": f"{PICTURES}/thumbnail/{hotel.id}.svg",
    }


def _location(hotel: Property) -> Json:
    return {"latitude": hotel.latitude, "longitude": hotel.longitude}


def _stay(offer: Offer) -> Json:
    stay = offer.rate.stay
    return {"checkin": stay.check_in, "checkout": stay.check_out, "currency": stay.currency}


def _room_type_id(offer: Offer) -> str:
    return chance.token(12, offer.rate.hotel.id, offer.rate.plan.room)


def _board(offer: Offer) -> Json:
    if offer.rate.plan.breakfast:
        return {"boardType": "BI", "boardName": "Breakfast Included"}
    return {"boardType": "RO", "boardName": "Room Only"}


def _room_rates(offer: Offer) -> list[Json]:
    tax = tax_in_rate(offer.room_price)
    taxes = [{"included": True, "description": "Occupancy tax", **_money(tax)}]
    if fee := offer.rate.due_at_hotel:
        taxes.append({"included": False, "description": "Facility fee", **_money(fee)})
    total = [_money(offer.room_price)]
    return [
        {
            "rateId": f"{offer.id}{number}",
            "occupancyNumber": number,
            "name": offer.rate.plan.room,
            "maxOccupancy": max(2, party.adults + len(party.children)),
            "adultCount": party.adults,
            "childCount": len(party.children),
            "childrenAges": party.children,
            **_board(offer),
            "remarks": "",
            "priceType": "commission",
            "retailRate": {"total": total, "initialPrice": total, "taxesAndFees": taxes},
            "cancellationPolicies": _policies(offer, offer.room_price),
            "paymentTypes": ["NUITEE_PAY"],
        }
        for number, party in enumerate(offer.rate.stay.rooms, start=1)
    ]


def _booked_rooms(reservation: Reservation) -> list[Json]:
    offer, guests = reservation.offer, reservation.guests["guests"]
    return [
        {
            "occupancy_number": number,
            "roomType": {"roomTypeId": _room_type_id(offer), "name": offer.rate.plan.room},
            **_board(offer),
            "adults": party.adults,
            "children": len(party.children),
            **_money(offer.room_price),
            "rate": {
                "rateId": f"{offer.id}{number}",
                "retailRate": {"total": _money(offer.room_price)},
                "cancellationPolicies": _policies(offer, offer.room_price),
            },
            "guests": [guest for guest in guests if guest["occupancyNumber"] == number],
        }
        for number, party in enumerate(offer.rate.stay.rooms, start=1)
    ]


def _policies(offer: Offer, price: Money) -> Json:
    """Each amount is the penalty from its time on."""
    steps = [
        {
            "cancelTime": f"{at:%Y-%m-%d %H:%M:%S}",
            "timezone": "GMT",
            "type": "amount",
            **_money(kept),
        }
        for at, kept in offer.penalties(price).items()
    ]
    return {"cancelPolicyInfos": steps, "hotelRemarks": [], "refundableTag": _tag(offer.free_until)}


def _tag(free_until: datetime | None) -> str:
    return "RFN" if free_until else "NRFN"


def _refunded(reservation: Reservation) -> float:
    return _number(reservation.offer.price - reservation.penalty) if reservation.cancelled_at else 0


def _money(money: Money) -> Json:
    return {"amount": _number(money), "currency": money.currency}


def _number(money: Money) -> float:
    """LiteAPI's amounts are JSON numbers. Up to 15 digits, a float prints them exactly."""
    return float(money.amount)
