"""How Duffel writes flights and their fare, in offers, orders and changes alike."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cache

from travelagent.domain.airports import find_airport
from travelagent.domain.money import Money
from travelagent.domain.offers import SeatChoice
from travelagent.sandbox.flights.airlines import AIRLINES
from travelagent.sandbox.flights.fares import Fare
from travelagent.sandbox.flights.network import NARROW_BODY_KM
from travelagent.sandbox.flights.orders import (
    Order,
    Passenger,
    change_fee,
)
from travelagent.sandbox.flights.timetable import Flight, Journey, Stop
from travelagent.sandbox.geography import cities, local_time
from travelagent.sandbox.prices import tax_in_fare
from travelagent.sandbox.wire import Json

NARROW_BODY = {"id": "arc_320", "iata_code": "320", "name": "Airbus A320"}
WIDE_BODY = {"id": "arc_789", "iata_code": "789", "name": "Boeing 787-9"}
DOCUMENTS = ("identity_documents", "loyalty_programme_accounts")


def slice_id(offer_id: str, position: int) -> str:
    return f"sli_{offer_id}{position}"


def segment_id(offer_id: str, position: int, hop: int) -> str:
    return f"seg_{offer_id}{position}{hop}"


def order_slices(order: Order, positions: Sequence[int], journeys: Sequence[Journey]) -> list[Json]:
    return [
        _slice(order.offer_id, position, journey, order.fare, order.passengers)
        for position, journey in zip(positions, journeys, strict=True)
    ]


def priced(
    offer_id: str, fare: Fare, price: Money, penalty: Money | None, passengers: Sequence[Passenger]
) -> Json:
    tax = tax_in_fare(price)
    return {
        **amount("total", price),
        **amount("base", price - tax),
        **amount("tax", tax),
        "owner": _airline(fare.airline),
        "passengers": [
            {name: passenger[name] for name in passenger if name not in DOCUMENTS}
            for passenger in passengers
        ],
        "conditions": {
            "change_before_departure": _change_condition(fare),
            "refund_before_departure": _condition(penalty),
        },
        "slices": [
            _slice(offer_id, position, journey, fare, passengers)
            for position, journey in enumerate(fare.journeys)
        ],
    }


def _slice(
    offer_id: str, position: int, journey: Journey, fare: Fare, passengers: Sequence[Passenger]
) -> Json:
    family = fare.family
    seats = [
        {
            "passenger_id": passenger["id"],
            "cabin_class": family.cabin,
            "cabin_class_marketing_name": family.cabin.label.title(),
            "fare_basis_code": f"{family.booking_class}A0{fare.airline}",
            "baggages": [
                {"type": "checked", "quantity": family.checked_bags},
                {"type": "carry_on", "quantity": 1},
            ],
        }
        for passenger in passengers
    ]
    return {
        "id": slice_id(offer_id, position),
        **ends(journey[0].origin, journey[-1].destination),
        "duration": _duration(journey[-1].arrives_at - journey[0].departs_at),
        "fare_brand_name": family.brand,
        "conditions": {
            "change_before_departure": _change_condition(fare),
            "advance_seat_selection": family.seat_choice is not SeatChoice.NOT_OFFERED,
        },
        "segments": [
            {"id": segment_id(offer_id, position, hop), **_segment(flight), "passengers": seats}
            for hop, flight in enumerate(journey)
        ],
    }


def _change_condition(fare: Fare) -> Json:
    return _condition(change_fee(fare) if fare.family.changeable else None)


def _segment(flight: Flight) -> Json:
    return {
        "origin": _place(flight.origin),
        "destination": _place(flight.destination),
        "origin_terminal": None,
        "destination_terminal": None,
        "departing_at": _local(flight.departs_at, flight.origin),
        "arriving_at": _local(flight.arrives_at, flight.destination),
        "duration": _duration(flight.arrives_at - flight.departs_at),
        "distance": str(flight.kilometres),
        "marketing_carrier": _airline(flight.airline),
        "marketing_carrier_flight_number": str(flight.number),
        "operating_carrier": _airline(flight.operating_airline),
        "operating_carrier_flight_number": str(flight.operating_number),
        "aircraft": WIDE_BODY if flight.kilometres > NARROW_BODY_KM else NARROW_BODY,
        "stops": [_stop(flight.stop)] if flight.stop else [],
    }


def _stop(stop: Stop) -> Json:
    return {
        "id": f"sto_{stop.airport}{stop.arrives_at:%Y%m%d%H%M}",
        "airport": _place(stop.airport),
        "arriving_at": _local(stop.arrives_at, stop.airport),
        "departing_at": _local(stop.departs_at, stop.airport),
        "duration": _duration(stop.departs_at - stop.arrives_at),
    }


def ends(origin: str, destination: str) -> Json:
    start, end = _place(origin), _place(destination)
    return {
        "origin": start,
        "origin_type": start["type"],
        "destination": end,
        "destination_type": end["type"],
    }


@cache
def _place(code: str) -> Json:
    airport = find_airport(code)
    main = airport or cities()[code][0]
    place: Json = {
        "id": f"{'arp' if airport else 'cit'}_{code}_{main.country}".lower(),
        "type": "airport" if airport else "city",
        "name": airport.name if airport else main.city,
        "iata_code": code,
        "iata_city_code": main.city_codes[0],
        "iata_country_code": main.country,
    }
    if airport is None:
        return place | {"airports": [_place(member.code) for member in cities()[code]]}
    return place | {
        "city_name": airport.city,
        "latitude": airport.latitude,
        "longitude": airport.longitude,
        "time_zone": airport.time_zone,
    }


@cache
def _airline(code: str) -> Json:
    return {"id": f"arl_{code}", "iata_code": code, "name": AIRLINES[code].name}


def _condition(penalty: Money | None) -> Json:
    if penalty is None:
        return {"allowed": False, "penalty_amount": None, "penalty_currency": None}
    return {"allowed": True, **amount("penalty", penalty)}


def amount(name: str, money: Money) -> Json:
    return {f"{name}_amount": str(money.amount), f"{name}_currency": money.currency}


def _local(moment: datetime, airport: str) -> datetime:
    """Duffel gives the airport's wall-clock time, with no offset."""
    return local_time(moment, airport).replace(tzinfo=None)


def _duration(span: timedelta) -> str:
    hours, minutes = divmod(span.seconds // 60, 60)
    return f"P{span.days}DT{hours}H{minutes}M" if span.days else f"PT{hours}H{minutes}M"
