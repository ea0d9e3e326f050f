"""How Duffel writes seat maps, an offer's available services and an order's booked ones."""

from collections import defaultdict
from collections.abc import Sequence

from travelagent.domain.offers import SeatChoice
from travelagent.sandbox.flights.orders import Offer, Order
from travelagent.sandbox.flights.services import (
    BAG_WEIGHT_KG,
    EXIT_ROW,
    EXIT_ROW_DISCLOSURE,
    Layout,
    Service,
    layout_of,
)
from travelagent.sandbox.formats.duffel.flights import amount, segment_id, slice_id
from travelagent.sandbox.wire import Json

BAG = {
    "type": "checked",
    "maximum_weight_kg": BAG_WEIGHT_KG,
    "maximum_length_cm": None,
    "maximum_height_cm": None,
    "maximum_depth_cm": None,
}


def available_bag(offer: Offer, bag: Service) -> Json:
    return {
        **_service(offer.id, bag),
        **amount("total", bag.price),
        "maximum_quantity": bag.quantity,
    }


def booked_service(order: Order, service: Service) -> Json:
    """It has an id of its own, and its amount is for the whole quantity."""
    return {
        **_service(order.offer_id, service),
        **amount("total", service.total),
        "id": service.id.replace("ase_", "ser_", 1),
        "quantity": service.quantity,
    }


def seat_maps(offer: Offer, free_seats: Sequence[Service]) -> list[Json]:
    family = offer.fare.family
    if family.seat_choice is SeatChoice.NOT_OFFERED:
        return []
    for_sale: dict[tuple[int, int], dict[str, list[Json]]] = defaultdict(lambda: defaultdict(list))
    for seat in free_seats:
        listed = {"id": seat.id, "passenger_id": seat.passenger, **amount("total", seat.price)}
        for_sale[seat.journey, seat.hops[0]][seat.seat].append(listed)
    return [
        {
            "id": f"sea_{offer.id}{journey}{hop}",
            "slice_id": slice_id(offer.id, journey),
            "segment_id": segment_id(offer.id, journey, hop),
            "cabins": [
                {
                    "cabin_class": family.cabin,
                    **_cabin(layout_of(flight, family.cabin), for_sale[journey, hop]),
                }
            ],
        }
        for journey, flights in enumerate(offer.fare.journeys)
        for hop, flight in enumerate(flights)
    ]


def _cabin(layout: Layout, for_sale: dict[str, list[Json]]) -> Json:
    aisles = len(layout.sections) - 1
    rows: list[list[list[Json]]] = []
    for row in layout.rows:
        if row == EXIT_ROW:
            door = [{"type": "exit_row"}]
            rows.append([door, *[[]] * (aisles - 1), door])
        names = ([f"{row}{letter}" for letter in letters] for letters in layout.sections)
        rows.append(
            [
                [
                    {"type": "seat", **_seat(seat), "available_services": for_sale[seat]}
                    for seat in section
                ]
                for section in names
            ]
        )
    rows.append([[{"type": "lavatory"}] for _ in layout.sections])
    return {
        "deck": 0,
        "aisles": aisles,
        "wings": {"first_row_index": len(rows) // 4, "last_row_index": len(rows) // 2},
        "rows": [{"sections": [{"elements": elements} for elements in row]} for row in rows],
    }


def _seat(designator: str) -> Json:
    is_exit = designator[:-1] == str(EXIT_ROW)
    return {
        "designator": designator,
        "name": "Exit row seat" if is_exit else "",
        "disclosures": [EXIT_ROW_DISCLOSURE] if is_exit else [],
    }


def _service(offer_id: str, service: Service) -> Json:
    return {
        "id": service.id,
        "type": "seat" if service.seat else "baggage",
        "passenger_ids": [service.passenger],
        "segment_ids": [segment_id(offer_id, service.journey, hop) for hop in service.hops],
        "metadata": _seat(service.seat) if service.seat else BAG,
    }
