"""What the saga may assume of every hotel supplier when it cancels, or books for two."""

from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from tests.suppliers.journeys import buy, choose_room
from tests.suppliers.scripted import (
    TRAVELER,
    done,
    hotel_query,
    liteapi,
    sabre_hotels,
    usd,
    verdict,
    write,
)
from travelagent.suppliers.outcomes import Recovery, Refused
from travelagent.suppliers.protocols import REFUND_TOO_SMALL, Operation, Status

MINUTE = timedelta(minutes=1)


@pytest.fixture(params=[liteapi, sabre_hotels])
def adapter(request, loopback):
    return request.param(loopback)


def booked(adapter, refundable=True):
    offer = choose_room(adapter, refundable)
    return done(adapter.send(buy(Operation.BOOK_HOTEL, offer))), offer


def cancel(record, least, **fields):
    return write(Operation.CANCEL_HOTEL, least, target=record, **fields)


def test_each_quote_lasts_until_the_terms_get_worse(adapter):
    record, offer = booked(adapter)
    moment, penalties = datetime.now(UTC), []
    while moment:
        with time_machine.travel(moment):
            terms = done(adapter.quote_cancellation(record, offer))
        penalties.append(terms.penalty)
        moment = terms.valid_until
    assert penalties == [usd(0), offer.nightly, offer.price]


def test_a_late_cancellation_needs_consent_to_its_penalty(adapter, sandbox):
    record, offer = booked(adapter)
    with time_machine.travel(record.free_until + MINUTE):
        terms = done(adapter.quote_cancellation(record, offer))
        for greedy in (
            cancel(record, terms.refund + usd("0.01")),
            cancel(record, terms.refund, credit=usd(1)),
        ):
            assert adapter.send(greedy).code == REFUND_TOO_SMALL
        after = done(adapter.send(cancel(record, terms.refund)))
    assert (after.status, after.penalty) == (Status.CANCELLED, terms.penalty)
    assert after.penalty_shown is (adapter.name == "liteapi")
    assert usd(sandbox.ledger()["hotels"][0]["penalty"]) == terms.penalty


def test_a_prepaid_room_returns_nothing_and_can_still_be_cancelled(adapter):
    record, offer = booked(adapter, refundable=False)
    terms = done(adapter.quote_cancellation(record, offer))
    assert (terms.refund, terms.penalty, terms.valid_until) == (usd(0), offer.price, None)
    assert adapter.send(cancel(record, usd("0.01"))).code == REFUND_TOO_SMALL
    after = done(adapter.send(cancel(record, usd(0))))
    assert (after.status, after.penalty) == (Status.CANCELLED, offer.price)
    assert verdict(adapter.quote_cancellation(record, offer)) == (Refused, Recovery.PERSON)


def test_one_offer_priced_for_each_of_two_guests_gives_two_rooms(adapter, sandbox):
    offer = done(adapter.search(hotel_query()))[0]
    priced = [done(adapter.price(offer)) for _ in range(2)]
    for room, name in zip(priced, ("First", "Second"), strict=True):
        guest = TRAVELER.replace(given_name=name)
        order = buy(Operation.BOOK_HOTEL, room)
        done(adapter.send(order.replace(reference=f"trip:{name.lower()}", passengers=(guest,))))
    assert [(hotel["our_reference"], hotel["status"]) for hotel in sandbox.ledger()["hotels"]] == [
        ("trip:first", "booked"),
        ("trip:second", "booked"),
    ]
