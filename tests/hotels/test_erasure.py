"""Where a traveler asked to be near is personal, and is erased with them."""

from bookings.privacy.erasure import request_erasure
from tests.hotels.asking import STAY, wish_for
from tests.privacy.dump import tables_holding


def test_erasure_leaves_no_trace_of_the_address(world):
    trip = wish_for(world.offered(STAY), near="12 Quillfeather Lane").choose().confirm().cancel()
    assert trip["state"] == "cancelled"
    assert tables_holding("Quillfeather")
    request_erasure(world.people["traveler"], by=None)
    assert not tables_holding("Quillfeather")
