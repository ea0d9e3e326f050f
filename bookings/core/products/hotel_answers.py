"""What a hotel offer says on each subject that a traveler may ask about. Pure."""

from travelagent.domain.offers import HotelOffer
from travelagent.domain.trips import Facility


def describe(offer: HotelOffer) -> dict[str, list[str]]:
    check_in = f"Check-in is on {offer.check_in:%a %d %b}."
    check_out = f"Check-out is on {offer.check_out:%a %d %b}."
    no_hour = "The record does not hold the hour, so ask the hotel."
    stay = [check_in, check_out, f"That is {offer.nights} night{'s' * (offer.nights != 1)}."]
    includes = "includes" if offer.breakfast else "does not list"
    return {
        **{facility.value: [_facility(offer, facility)] for facility in Facility},
        "breakfast": [f"The rate {includes} breakfast."],
        "address": [
            f"{offer.address}, {offer.city}."
            if offer.address
            else f"It is in {offer.city}. The record does not hold its street address."
        ],
        "check_in": [check_in, no_hour],
        "check_out": [check_out, no_hour],
        "nights": stay,
        "dates": stay,
        "schedule": stay,
        "room": [f"The room is “{offer.room}”."],
        "stars": [f"It has {offer.stars:g} stars." if offer.stars else "Its stars are not stated."],
        "phone": ["The record does not hold its phone number."],
        "changes": ["For other nights a new room is booked, and this one cancelled on its terms."],
    }


def _facility(offer: HotelOffer, facility: Facility) -> str:
    name = facility.replace("_", " ")
    if facility in offer.facilities:
        return f"Its listed facilities include: {name}. The record does not say at what price."
    return f"Its listed facilities do not include: {name}."
