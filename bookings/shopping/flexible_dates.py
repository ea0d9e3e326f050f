"""When a search finds nothing: offers to try three days either side, the nearest day first."""

from datetime import timedelta

from bookings.engine.unit_of_work import audit_decision, transition
from bookings.messaging.replies import say
from bookings.models import Booking, Button, Listing

ACTION = "broaden"
OFFER = Button(label="Try three days either side", action=ACTION)
SHIFTS = (1, -1, 2, -2, 3, -3)


def nothing_found(listings: list[Listing]) -> bool:
    """Whether the first listing is empty. Flights come first, and a hotel is no use without one."""
    return not listings[0].found


def remaining_shifts(booking: Booking, *, after: int = 0) -> list[int]:
    request = booking.request
    start = request.depart_date if request.wants_flight else request.check_in
    untried = SHIFTS[SHIFTS.index(after) + 1 :] if after else SHIFTS
    today = booking.traveler.today
    return [days for days in untried if start and start + timedelta(days) >= today]


def next_shift(booking: Booking, listings: list[Listing]) -> int | None:
    """The next day to try, or None once the traveler has been told that there is nothing."""
    tried = booking.day_shift
    remaining = remaining_shifts(booking, after=tried) if tried else []
    audit_decision(
        booking,
        "broaden",
        f"Nothing was found {f'{tried:+} days away' if tried else 'on the dates asked for'}",
        given={"day_shift": tried},
        rule="Other dates are tried only when the traveler agrees, and up to three days away.",
        verdict={"next_shift": remaining[0] if remaining else None},
    )
    if remaining:
        return remaining[0]
    booking.day_shift = 0
    booking.listings.update(current=False)
    transition(booking, booking.collect)
    say(
        booking,
        "nothing_found",
        kind=listings[0].kind,
        tried=tried,
        buttons=[] if tried else [OFFER],
    )
    return None
