from datetime import timedelta

import pytest

from tests.sandbox.clients import NOW, PERSON, data, refusal, statuses

BOOKINGS = "/book/v3.0/bookings"


def test_a_flexible_stay_is_cancelled_for_nothing(sandbox, liteapi):
    booking = liteapi.stay()
    assert statuses(sandbox, "hotels") == ["booked"]
    cancelled = data(liteapi.cancel(booking))
    assert (cancelled["status"], cancelled["refund_amount"]) == ("CANCELLED", booking["price"])
    assert (
        sandbox.ledger()["hotels"][0].items()
        >= {
            "reference": booking["bookingId"],
            "status": "cancelled",
            "name": booking["hotel"]["name"],
            "penalty": "0.00",
            "our_reference": "trip:hotel",
        }.items()
    )


@pytest.mark.parametrize(("tag", "days_later"), [("NRFN", 0), ("RFN", 28)])
def test_a_prepaid_or_late_cancellation_succeeds_and_keeps_the_money(
    sandbox, liteapi, clock, tag, days_later
):
    booking = liteapi.stay(tag)
    clock.shift(timedelta(days=days_later))
    cancelled = data(liteapi.cancel(booking))
    assert (cancelled["status"], cancelled["refund_amount"]) == ("CANCELLED_WITH_CHARGES", 0)
    assert float(sandbox.ledger()["hotels"][0]["penalty"]) == booking["price"]


def test_cancelling_nothing_is_204_and_cancelling_twice_is_304(liteapi):
    assert liteapi.cancel({"bookingId": "unknown"}).status_code == 204
    booking = liteapi.stay()
    assert [liteapi.cancel(booking).status_code for _ in range(2)] == [200, 304]


def test_only_the_reference_stops_a_prebook_from_being_booked_twice(sandbox, liteapi):
    prebook = data(liteapi.prebook(liteapi.offer()))
    data(liteapi.book(prebook))
    assert refusal(liteapi.book(prebook)) == (400, 4005)
    data(liteapi.book(prebook, reference=None))
    assert statuses(sandbox, "hotels") == ["booked", "booked"]


def test_bookings_are_found_by_id_reference_and_date(liteapi, clock):
    first = liteapi.stay(reference="first")["bookingId"]
    clock.shift(timedelta(days=2))
    second = liteapi.stay(reference="second")["bookingId"]

    def found(path, **params):
        return [
            booking["bookingId"] for booking in data(liteapi.get(BOOKINGS + path, params=params))
        ]

    assert data(liteapi.get(f"{BOOKINGS}/{first}"))["clientReference"] == "first"
    assert liteapi.get(f"{BOOKINGS}/unknown").status_code == 204
    assert found("", clientReference="second") == [second]
    assert found("", clientReference="third") == []
    assert found("/", bookingStartDate=NOW.date(), bookingEndDate=NOW.date()) == [first]
    assert found("/", startDate="2027-02-10", endDate="2027-02-10") == [first, second]
    assert found("/", startDate="2027-03-01", endDate="2027-03-02") == []


def test_offers_and_prebooks_go_out_of_date(liteapi, clock):
    offer = liteapi.offer()
    prebook = data(liteapi.prebook(offer))
    clock.shift(timedelta(minutes=30))
    assert refusal(liteapi.prebook(offer)) == (408, 4040)
    assert refusal(liteapi.book(prebook)) == (400, 4040)


def test_an_altered_offer_or_a_skipped_prebook_is_refused(liteapi):
    offer_id = liteapi.offer()["offerId"]
    assert refusal(liteapi.prebook({"offerId": offer_id[:-1] + "_"})) == (400, 4002)
    assert refusal(liteapi.book({"prebookId": offer_id})) == (400, 4002)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"holder": PERSON}, "phone"),
        ({"guests": [{**PERSON, "occupancyNumber": 2}]}, "guests"),
        ({"guests": [{**PERSON, "occupancyNumber": 1, "lastName": " "}]}, "lastName"),
        ({"payment": {"method": "CASH"}}, "method"),
        ({"price": 1}, "price"),
    ],
)
def test_a_bad_booking_is_refused_with_its_cause(sandbox, liteapi, change, cause):
    response = liteapi.book(data(liteapi.prebook(liteapi.offer())), **change)
    assert refusal(response) == (400, 4002)
    assert cause in response.json()["error"]["description"]
    assert sandbox.ledger()["hotels"] == []


@pytest.mark.parametrize(
    "search",
    [
        {"nights": 0},
        {"check_in": NOW.date() - timedelta(days=2)},
        {"currency": "XYZ"},
        {"place": {}},
        {"occupancies": []},
        {"aiSearch": "somewhere quiet"},
    ],
)
def test_a_bad_search_is_refused(liteapi, search):
    assert refusal(liteapi.search(**search)) == (400, 4002)


def test_a_place_that_does_not_exist_has_no_availability(liteapi):
    assert liteapi.search(place={"cityName": "Nowhereton", "countryCode": "US"}).status_code == 204


def test_two_rooms_cost_twice_one(liteapi):
    one, two = (liteapi.offer(occupancies=[{"adults": 1}] * rooms) for rooms in (1, 2))
    assert two["offerRetailRate"]["amount"] == 2 * one["offerRetailRate"]["amount"]


def test_the_register_knows_only_its_own_hotels(liteapi):
    hotel = liteapi.search().json()["hotels"][0]
    ids = f"{hotel['id']},lp1897,{hotel['id']}0"
    listed = data(liteapi.get("/search/v3.0/data/hotels", params={"hotelIds": ids}))
    assert [hotel["name"] for hotel in listed] == [hotel["name"]]
    unknown = liteapi.get("/search/v3.0/data/hotel", params={"hotelId": "lp1897"})
    assert refusal(unknown) == (400, 4002)


@pytest.mark.parametrize("key", ["", "sand_invalid"])
def test_a_call_needs_a_key(liteapi, key):
    assert refusal(liteapi.get(f"{BOOKINGS}/any", headers={"X-API-Key": key})) == (401, 401)
