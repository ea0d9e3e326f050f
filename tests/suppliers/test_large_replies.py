"""A large reply takes memory only while it is being read."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor, wait

import httpx

from tests.suppliers.payloads import flight, segment
from tests.suppliers.scripted import Script, done, duffel, flight_query
from travelagent.outbound.client import BoundedClient
from travelagent.suppliers import large_replies


def search(*offers):
    return done(duffel(Script({"data": {"offers": offers}})).search(flight_query()))


def test_a_large_reply_waits_its_turn_and_a_small_one_does_not():
    many = [flight(id=f"off_{number}") for number in range(400)]
    with ThreadPoolExecutor(2) as pool:
        with large_replies.parsing:
            large, small = pool.submit(search, *many), pool.submit(search, flight())
            assert len(small.result()) == 1
            assert wait([large], timeout=0.2).not_done
        assert [offer.id for offer in large.result()] == [offer["id"] for offer in many]
    assert large_replies.parsing.acquire(blocking=False)
    large_replies.parsing.release()


def test_a_reply_is_freed_without_waiting_for_the_garbage_collector():
    transport = httpx.MockTransport(
        lambda request: httpx.Response(200, stream=httpx.ByteStream(b"{}"))
    )
    gc.disable()
    try:
        with BoundedClient(max_reply_bytes=10, transport=transport) as client:
            response = weakref.ref(client.get("http://127.0.0.1/"))
        assert response() is None
    finally:
        gc.enable()


def test_slices_that_differ_only_in_their_ids_are_read_once_and_others_are_not_confused():
    first, same, other = search(
        flight(slices=[{"id": "sli_1", "segments": [segment(id="seg_1")]}]),
        flight(slices=[{"id": "sli_2", "segments": [segment(id="seg_2")]}]),
        flight(slices=[{"segments": [segment(passengers=[{"cabin_class": "first"}])]}]),
    )
    assert first.slices[0] is same.slices[0]
    assert other.segments[0].cabin == "first"
