"""The enumeration, for changes, cancellations and a second traveler.

Each is walked through call by call once. Where two share a call, and what follows from it, only
one lists it, and its docstring says where the rest are. A quote's own reads come before consent
and write nothing, so they are left to the simulation.
"""

import pytest

from tests.proofs.amendments import (
    ACCEPT_AND_A_NIGHT,
    ADD_A_NIGHT,
    CANCEL_THE_ROOM,
    CANCEL_WITH_A_PENALTY,
    CHANGE_THE_FLIGHT,
    CHANGE_THE_ROOM,
    EXCHANGE_AND_MOVE_THE_ROOM,
    EXCHANGE_FOR_TWO,
    FLIGHT_AT,
    NEW_TICKET_AND_A_NIGHT,
    REISSUE_IN_A_GDS,
    VOID,
    VOID_IN_A_GDS,
    CancellingAfterAnExchange,
    Exchanged,
)
from tests.proofs.chosen_calls import FIRST, LAST, check
from tests.proofs.enumeration import Script, bench, payment_needs_a_person
from tests.proofs.orders import PARTY_ORDERS

pytestmark = pytest.mark.django_db


def always(script):
    """For a scene that opens a Case even when no call fails."""
    return True


@pytest.mark.parametrize(
    ("scene", "state"),
    [
        (CANCEL_WITH_A_PENALTY, "cancelled"),
        (CHANGE_THE_FLIGHT, "confirmed"),
        (NEW_TICKET_AND_A_NIGHT, "confirmed"),
    ],
    ids=str,
)
def test_a_crash_just_after_the_supplier_has_acted_needs_no_person(scene, state):
    with bench(scene) as run:
        clean = run(Script()).events
        acted = max(
            at for at, event in enumerate(clean) if event in ("flight.cancel", "flight.change")
        )
        result = run(Script(crash_at=acted + 1))
    assert (result.state, result.violations, result.cases) == (state, [], [])


@pytest.mark.slow
def test_cancelling_a_whole_trip_with_a_penalty(record_property):
    """A refund makes two reads before its write, and both end alike when they fail."""
    calls = [
        ("flight.look_up", FIRST),
        ("flight.cancel_quote", FIRST),
        ("flight.cancel", FIRST),
        ("flight.look_up", LAST),
        ("hotel.look_up", FIRST),
        ("hotel.cancel", FIRST),
        ("payment.look_up", FIRST),
        ("payment.refund", FIRST),
        ("payment.look_up", LAST),
    ]
    check(CANCEL_WITH_A_PENALTY, calls, record_property)


@pytest.mark.slow
@pytest.mark.parametrize("scene", [VOID, VOID_IN_A_GDS], ids=str)
def test_voiding_on_request(scene, record_property):
    """The other calls are those of a cancellation with a penalty, or of a GDS's rollback."""
    check(scene, [("flight.cancel", FIRST)], record_property)


@pytest.mark.slow
def test_cancelling_one_part(record_property):
    """Its reads are those of the whole cancellation."""
    check(CANCEL_THE_ROOM, [("hotel.cancel", FIRST), ("payment.refund", FIRST)], record_property)


@pytest.mark.slow
def test_changing_a_flight(record_property):
    """The change's own first read ends as its second does when it fails: with nothing sent."""
    calls = [
        ("flight.look_up", FIRST),
        ("payment.authorize", FIRST),
        ("flight.change_quote", FIRST),
        ("flight.change", FIRST),
        ("flight.look_up", LAST),
        ("payment.capture", FIRST),
    ]
    check(CHANGE_THE_FLIGHT, calls, record_property)


@pytest.mark.slow
def test_changing_a_room(record_property):
    """The new charge is in the change of a flight, and the reads in the whole cancellation."""
    operations = ("hotel.price", "hotel.book", "hotel.cancel", "payment.refund")
    check(CHANGE_THE_ROOM, [(operation, FIRST) for operation in operations], record_property)


@pytest.mark.slow
def test_adding_a_night(record_property):
    """Its price check and its charge are those of a change."""
    check(ADD_A_NIGHT, [("hotel.book", FIRST)], record_property)


@pytest.mark.slow
def test_a_new_ticket_in_place_of_one_that_a_gds_cannot_change(record_property):
    calls = [(write, FIRST) for write in ("flight.hold", "flight.ticket", "flight.cancel")]
    check(REISSUE_IN_A_GDS, calls, record_property)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scene", "operation", "position"),
    [
        *(
            (EXCHANGE_AND_MOVE_THE_ROOM, write, FIRST)
            for write in ("hotel.book", "flight.change", "hotel.cancel")
        ),
        *(
            (NEW_TICKET_AND_A_NIGHT, write, FIRST)
            for write in (
                "payment.authorize",
                "flight.price",
                "hotel.book",
                "flight.ticket",
                "flight.cancel",
                "payment.capture",
                "payment.refund",
            )
        ),
        (EXCHANGE_FOR_TWO, "flight.change", LAST),
    ],
    ids=str,
)
def test_taking_a_remedy(scene, operation, position, record_property):
    """One that fails leaves the flight cancelled, and so its Case open."""
    check(scene, [(operation, position)], record_property, always)


@pytest.mark.slow
def test_accepting_the_airlines_new_flights(record_property):
    """Its room and its charge are those of an added night."""
    check(ACCEPT_AND_A_NIGHT, [("flight.accept", FIRST)], record_property)


@pytest.mark.slow
@pytest.mark.parametrize("supplier", FLIGHT_AT)
def test_reading_a_ticket_that_was_exchanged_for_less(supplier, record_property):
    check(Exchanged(FLIGHT_AT[supplier]), [("flight.look_up", FIRST)], record_property, always)


@pytest.mark.slow
@pytest.mark.parametrize("supplier", ["duffel", "sabre", "travelport"])
def test_cancelling_a_ticket_that_was_exchanged_for_less(supplier, record_property):
    """Amadeus cannot cancel a ticket."""
    scene = CancellingAfterAnExchange(FLIGHT_AT[supplier])
    check(scene, [("flight.cancel", FIRST)], record_property, always)


@pytest.mark.slow
def test_what_a_second_traveler_adds(record_property):
    """Their room's price and their ticket's reads are the first traveler's over again."""
    operations = ("flight.search", "flight.price", "flight.hold", "flight.ticket", "hotel.book")
    calls = [(operation, LAST) for operation in operations]

    def needs_a_person(script):
        """The first prepaid room stays if the second fails. A refused search is our account's."""
        refused_search = script.fault[:2] == ("flight.search", "refuse")
        return script.fault[0] == "hotel.book" or refused_search or payment_needs_a_person(script)

    check(PARTY_ORDERS[1], calls, record_property, needs_a_person)
