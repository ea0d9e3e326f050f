"""What a flight offer says on each subject that a traveler may ask about. Pure."""

from datetime import timedelta

from travelagent.domain.airports import find_airport
from travelagent.domain.extras import ExtraKind
from travelagent.domain.offers import FlightOffer, SeatChoice, Segment, Slice

NOT_HELD = {
    "terminal": "The record does not hold the terminal or the gate.",
    "check_in": "The record does not say when check-in opens or closes.",
    "boarding": "The record does not hold the boarding time.",
    "aircraft": "The record does not hold the type of aircraft.",
    "meals": "The record does not say what is served on board.",
}
SEAT_CHOICES = {
    SeatChoice.FREE: "The fare lets you choose one at no cost.",
    SeatChoice.PAID: "The fare lets you choose one for a fee.",
    SeatChoice.OFFERED: "The fare lets you choose one, at a price that the airline does not state.",
    SeatChoice.NOT_OFFERED: "The fare does not let you choose one before check-in.",
}


def describe(offer: FlightOffer) -> dict[str, list[str]]:
    schedule = [_schedule(journey) for journey in offer.slices]
    return {
        **{subject: [text, "Ask the airline."] for subject, text in NOT_HELD.items()},
        "changes": [_changes(offer)],
        "price": [f"That is the whole fare{', with its seats and bags' if offer.extras else ''}."],
        "schedule": schedule,
        "dates": schedule,
        "duration": [
            f"{_route(journey)} takes {_length(journey.duration)}." for journey in offer.slices
        ],
        "layovers": [_layovers(journey) for journey in offer.slices],
        "airports": [
            f"From {_airport(journey.first.origin)} to {_airport(journey.last.destination)}."
            for journey in offer.slices
        ],
        "flights": [_flight(segment) for segment in offer.segments],
        "cabin": [_cabin(journey) for journey in offer.slices],
        "bags": [*_bags(offer), *_added(offer, ExtraKind.BAG)],
        "seat": _added(offer, ExtraKind.SEAT) or _seats(offer),
    }


def _changes(offer: FlightOffer) -> str:
    if not offer.changeable:
        unstated = "The airline does not say whether it can be changed, or for what fee."
        return "The airline does not list it as changeable." if offer.change_stated else unstated
    if offer.change_fee is None:
        return "The airline lists it as changeable, and does not state the fee."
    fee = f"for a fee of {offer.change_fee}" if offer.change_fee else "with no fee"
    return f"The airline lists it as changeable {fee}. Any difference in fare is extra."


def _bags(offer: FlightOffer) -> list[str]:
    allowances = {"checked bag": offer.checked_bags, "carry-on bag": offer.carry_on_bags}
    return [
        f"The airline does not state how many {bag}s the fare includes."
        if number is None
        else f"The fare includes {number or 'no'} {bag}{'' if number == 1 else 's'}."
        for bag, number in allowances.items()
    ]


def _seats(offer: FlightOffer) -> list[str]:
    choice = [SEAT_CHOICES[offer.seat_choice]] if offer.seat_choice else []
    return ["The record holds no seat number.", *choice]


def _added(offer: FlightOffer, kind: ExtraKind) -> list[str]:
    return [f"Added: {extra.name}." for extra in offer.extras if extra.kind is kind]


def _schedule(journey: Slice) -> str:
    stops = ", ".join(segment.destination for segment in journey.segments[:-1])
    landings = "with a stop on the way" if journey.stops else "nonstop"
    return (
        f"Leaves {journey.first.origin} {journey.first.departs_at:%a %d %b %H:%M} and lands at "
        f"{journey.last.destination} {journey.last.arrives_at:%a %d %b %H:%M}, local times, "
        f"{f'by way of {stops}' if stops else landings}."
    )


def _layovers(journey: Slice) -> str:
    waits = [
        f"{_length(onward.departs_at - inbound.arrives_at)} at {inbound.destination}"
        for inbound, onward in zip(journey.segments, journey.segments[1:], strict=False)
    ]
    waits += [
        f"a stop at {stop.airport or 'an airport that is not stated'} on {segment.flight}"
        for segment in journey.segments
        for stop in segment.stops_on_the_way
    ]
    return f"{_route(journey)} {'has ' + ' and '.join(waits) if waits else 'is nonstop'}."


def _flight(segment: Segment) -> str:
    operator = segment.operating_carrier_name
    flown = f", operated by {operator}" if operator else ""
    route = f"{segment.origin} to {segment.destination}"
    return f"{route} is {segment.carrier_name} {segment.flight}{flown}."


def _cabin(journey: Slice) -> str:
    cabins = dict.fromkeys(
        segment.cabin.label if segment.cabin else "a cabin that is not stated"
        for segment in journey.segments
    )
    fare = f", on the {journey.fare_family} fare" if journey.fare_family else ""
    return f"{_route(journey)} is in {' and '.join(cabins)}{fare}."


def _route(journey: Slice) -> str:
    return f"{journey.first.origin} to {journey.last.destination}"


def _airport(code: str) -> str:
    airport = find_airport(code)
    return f"{airport.name} ({code})" if airport else code


def _length(duration: timedelta) -> str:
    hours, minutes = divmod(int(duration.total_seconds()) // 60, 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"
