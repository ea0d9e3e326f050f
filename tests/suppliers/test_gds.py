"""What Sabre, Amadeus and Travelport do alike with names, documents, schedules and late quotes."""

from datetime import UTC, datetime, timedelta

import httpx
import pytest
import time_machine

from tests.suppliers import journeys
from tests.suppliers.journeys import ABROAD, NUMBERS, documented
from tests.suppliers.scripted import TRAVELER, amadeus, done, flight_query, sabre, travelport
from travelagent.domain.names import UnticketableNameError, ticket_name
from travelagent.sandbox import LoopbackTransport, Sandbox
from travelagent.suppliers.outcomes import Done
from travelagent.suppliers.protocols import REFUND_TOO_SMALL, Operation


class Wire(LoopbackTransport):
    """Keeps what was sent. With `echo`, it answers a document with an error that quotes it."""

    sent, echo = "", False

    def handle_request(self, request):
        body = request.read().decode()
        self.sent += body
        if self.echo and NUMBERS["passport"] in body:
            issue = {"code": 477, "type": "INVALID_VALUE", "detail": body, "fieldValue": body}
            issue |= {"description": body, "Message": body}
            return httpx.Response(400, json={"errors": [issue], "Result": {"Error": [issue]}})
        return super().handle_request(request)


@pytest.fixture(params=[sabre, amadeus, travelport])
def build(request):
    return request.param


def hold(adapter, passport_days=900, **query):
    offer = done(adapter.price(done(adapter.search(flight_query(**query)))[0]))
    order = journeys.buy(Operation.HOLD, offer)
    return order.replace(passengers=(documented(offer, passport_days),))


def numbers_in(text):
    return {name for name, number in NUMBERS.items() if number in text}


def test_only_the_documents_that_the_flights_can_use_are_sent_and_none_is_kept(build, tmp_path):
    wire = Wire(Sandbox(tmp_path / "sandbox", compact=True))
    adapter = build(wire)
    done(adapter.send(hold(adapter)))
    assert numbers_in(wire.sent) == {"known", "own"}
    adapter.send(hold(adapter, passport_days=44, legs=ABROAD))
    assert numbers_in(wire.sent) == {"known", "own"}
    record = done(adapter.send(hold(adapter, legs=ABROAD)))
    assert numbers_in(wire.sent) == {"known", "own", "passport"}
    stored = "".join(path.read_text("latin-1") for path in tmp_path.iterdir())
    assert record.reference in stored
    assert not numbers_in(stored + record.model_dump_json())


def test_an_error_that_quotes_a_document_passes_none_of_it_on(build, sandbox, caplog):
    caplog.set_level("DEBUG")
    wire = Wire(sandbox)
    adapter = build(wire)
    order, wire.echo = hold(adapter, legs=ABROAD), True
    outcome = adapter.send(order)
    assert not isinstance(outcome, Done)
    assert not numbers_in(repr(outcome) + repr(order) + caplog.text)


@pytest.mark.parametrize(("family", "refused_by"), [("O", "travelport"), ("A" * 60, "sabre")])
def test_a_name_beyond_a_declared_limit_is_refused_before_it_is_sent(sandbox, family, refused_by):
    wire = Wire(sandbox)
    adapter = {"sabre": sabre, "travelport": travelport}[refused_by](wire)
    order = journeys.hold(adapter).replace(passengers=(TRAVELER.replace(family_name=family),))
    wire.sent = ""
    assert (adapter.send(order).code, wire.sent) == ("name_not_ticketable", "")
    with pytest.raises(UnticketableNameError):
        adapter.capabilities.names.require_fit(ticket_name(TRAVELER.given_name, family))


def test_the_itinerary_follows_a_retimed_flight_and_is_empty_once_a_seat_is_gone(
    build, sandbox, loopback
):
    adapter = build(loopback)
    before = done(adapter.send(journeys.pay(adapter)))
    sandbox.arm("flight.look_up", "segment_status", code="TK")
    out, back = done(adapter.retrieve(before.id)).itinerary
    assert out == before.itinerary[0]
    assert back.last.departs_at - before.itinerary[1].last.departs_at == timedelta(minutes=50)
    sandbox.arm("flight.look_up", "segment_status", code="UN")
    assert done(adapter.retrieve(before.id)).itinerary == ()


def test_a_ticket_that_the_api_cannot_take_back_is_not_quoted_and_stays(build, sandbox, loopback):
    adapter = build(loopback)
    cancel = journeys.void(adapter)
    assert not cancel.offer.refundable
    with time_machine.travel(datetime.now(UTC) + timedelta(days=7)):
        assert adapter.quote_cancellation(cancel.target, cancel.offer).code == "unsupported"
        code = REFUND_TOO_SMALL if adapter.capabilities.void else "ticketed"
        assert adapter.send(cancel).code == code
    assert sandbox.ledger()["flights"][0]["status"] == "ticketed"
