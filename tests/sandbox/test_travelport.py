"""The traps that Travelport sets for a careless client."""

from datetime import timedelta

import pytest

from tests.sandbox.clients import BACK, OUT, Client

SESSIONS = "/air/book/session/reservationworkbench"
RESERVATIONS = "/air/book/reservation/reservations"
BY_REFERENCE = "offers/buildfromcatalogproductofferings"
GUARDS = {"enableTwoStepCommitInd": True, "errorWhenOfferPriceChangesInd": True}
TRAVELER = {
    "PersonName": {"Given": "TEST", "Surname": "TRAVELER"},
    "Telephone": [{"phoneNumber": "3125550100", "role": "Mobile"}],
}
CASH = {"id": "f", "FormOfPaymentRef": "f", "Identifier": {"value": "f"}}


class Travelport(Client):
    path = "/travelport/11"
    key = {"XAUTH_TRAVELPORT_ACCESSGROUP": "group", "Accept-Version": "11"}

    def sign_in(self):
        grant = {"grant_type": "client_credentials", "client_id": "id", "client_secret": "secret"}
        reply = self.post(self.base_url.join("/travelport/oauth/token"), data=grant)
        self.headers["Authorization"] = f"Bearer {reply.json()['access_token']}"
        return self

    def call(self, path, body=None, method="POST", status=200):
        reply = self.request(method, path, json=body)
        assert reply.status_code == status, reply.text
        [inside] = reply.json().values()
        return inside

    def search(self, status=200, **options):
        legs = [("ORD", "SFO", OUT), ("SFO", "ORD", BACK)]
        request = {
            "@type": "CatalogProductOfferingsRequestAir",
            "PassengerCriteria": [{"number": 1, "passengerTypeCode": "ADT"}],
            "SearchCriteriaFlight": [
                {"departureDate": str(day), "From": {"value": start}, "To": {"value": end}}
                for start, end, day in legs
            ],
            **options,
        }
        body = {"CatalogProductOfferingsQueryRequest": {"CatalogProductOfferingsRequest": request}}
        return self.call("/air/catalog/search/catalogproductofferings", body, status=status)

    def choose(self, back=0):
        catalog = self.search(offersPerPage=99)["CatalogProductOfferings"]
        legs = [
            {
                "CatalogProductOfferingIdentifier": {"Identifier": {"value": leg["id"]}},
                "ProductIdentifier": [
                    {"Identifier": {"value": fares(leg)[position]["Product"][0]["productRef"]}}
                ],
            }
            for leg, position in zip(catalog["CatalogProductOffering"], (0, back), strict=True)
        ]
        request = {
            "@type": "BuildFromCatalogProductOfferingsRequestAir",
            "CatalogProductOfferingsIdentifier": {"Identifier": catalog["Identifier"]},
            "CatalogProductOfferingSelection": legs,
        }
        query = {"BuildFromCatalogProductOfferingsRequest": request}
        return {"OfferQueryBuildFromCatalogProductOfferings": query}

    def price(self, choice):
        return self.call(f"/air/price/{BY_REFERENCE}", choice)

    def add(self, bench, area, part, body):
        return self.call(f"/air/{area}/reservationworkbench/{bench}/{part}", body)

    def build(self, offer=True, travelers=1):
        bench = self.call(SESSIONS, {"ReservationID": {}})["Reservation"]["Identifier"]["value"]
        if offer:
            self.add(bench, "book/airoffer", BY_REFERENCE, self.choose())
        for _ in range(travelers):
            self.add(bench, "book/traveler", "travelers", {"Traveler": TRAVELER})
        return bench

    def commit(self, bench, **flags):
        body = {"ReservationQueryCommitReservation": flags} if flags else None
        return self.call(f"{RESERVATIONS}/{bench}", body)

    def reopen(self):
        receipts = self.commit(self.build())["Reservation"]["Receipt"]
        locators = (receipt["Confirmation"]["Locator"] for receipt in receipts)
        self.locator = next(locator["value"] for locator in locators if locator["source"] == "1G")
        opened = self.call(f"{SESSIONS}/buildfromlocator?Locator={self.locator}")
        return opened["Identifier"]["value"], opened["Reservation"]["Offer"][0]

    def add_cash(self, bench):
        self.add(bench, "payment", "formofpayment", {"FormOfPaymentCash": CASH})

    def pay(self, bench, offer, extra=0):
        total = f"{offer['Price']['TotalPrice'] + extra:.2f}"
        paid = {"id": offer["id"], "offerRef": offer["id"], "Identifier": offer["Identifier"]}
        payment = {
            "id": "p",
            "Identifier": {"value": "p"},
            "Amount": {"code": "USD", "minorUnit": 2, "currencySource": "Charged", "value": total},
            "FormOfPaymentIdentifier": CASH,
            "OfferIdentifier": [paid],
        }
        return self.add(bench, "paymentoffer", "payments", {"Payment": payment})


@pytest.fixture
def api(sandbox):
    return Travelport(sandbox).sign_in()


def fares(leg):
    return [
        fare for options in leg["ProductBrandOptions"] for fare in options["ProductBrandOffering"]
    ]


def code(body):
    return body["Result"]["Error"][0].get("SourceCode")


def statuses(sandbox):
    return [flight["status"] for flight in sandbox.ledger()["flights"]]


def test_a_token_lasts_a_day_and_needs_an_access_group(api, clock):
    clock.shift(timedelta(hours=24))
    api.search(status=401)
    api.sign_in().search()
    del api.headers["XAUTH_TRAVELPORT_ACCESSGROUP"]
    api.search(status=401)


def test_an_unknown_field_is_refused_by_name(api):
    assert "offerPerPage" in api.search(status=400, offerPerPage=9)["Result"]["Error"][0]["Message"]


def test_by_default_a_search_is_not_kept_and_has_no_upsells(api):
    plain = api.search()["CatalogProductOfferings"]
    full = api.search(offersPerPage=99, maxNumberOfUpsellsToReturn=4)["CatalogProductOfferings"]
    assert ("Identifier" in plain, "Identifier" in full) == (False, True)
    few, many = (len(fares(catalog["CatalogProductOffering"][0])) for catalog in (plain, full))
    assert few < many


def test_legs_that_share_no_code_have_no_fare(api):
    assert code(api.price(api.choose(back=1))) == "9010"


def test_results_last_twelve_minutes_and_a_workbench_thirty(api, clock):
    choice, first, second = api.choose(), api.build(), api.build()
    assert api.price(choice)["OfferID"]
    clock.shift(timedelta(minutes=12))
    assert code(api.price(choice)) == "4101"
    assert api.commit(first)["Reservation"]["Receipt"]
    clock.shift(timedelta(minutes=18))
    assert code(api.commit(second)) == "4100"


@pytest.mark.parametrize("parts", [{"offer": False}, {"travelers": 0}, {"travelers": 2}])
def test_a_workbench_that_is_not_complete_fails_inside_a_200(api, sandbox, parts):
    assert api.commit(api.build(**parts))["Result"]["Error"]
    assert statuses(sandbox) == []


def test_a_committed_workbench_and_a_discarded_one_look_alike(api, sandbox):
    committed, discarded = api.build(), api.build()
    api.commit(committed)
    assert api.delete(f"{SESSIONS}/{discarded}").status_code == 204
    assert [code(api.commit(bench)) for bench in (committed, discarded)] == ["4100", "4100"]
    assert statuses(sandbox) == ["held"]


@pytest.mark.parametrize("flags", [{}, {"errorWhenOfferPriceChangesInd": True}])
def test_without_both_flags_a_changed_price_is_booked_with_a_warning(api, sandbox, flags):
    bench = api.build()
    sandbox.arm("flight.hold", "price_up")
    assert api.commit(bench, **flags)["Result"]["Warning"]
    assert statuses(sandbox) == ["held"]


@pytest.mark.parametrize(("second", "booked"), [({}, ["held"]), (GUARDS, [])])
def test_a_stopped_commit_books_only_if_the_second_drops_the_flags(api, sandbox, second, booked):
    bench = api.build()
    sandbox.arm("flight.hold", "price_up")
    first = api.commit(bench, **GUARDS)
    assert (first["Result"]["status"], statuses(sandbox)) == ("Not Processed", [])
    assert first["Reservation"]["Offer"][0]["priceUpdatedInd"]
    api.commit(bench, **second)
    assert (code(api.commit(bench)), statuses(sandbox)) == ("4100", booked)


def test_only_a_payment_of_the_total_after_a_form_of_payment_issues_a_ticket(api, sandbox):
    bench, offer = api.reopen()
    assert code(api.pay(bench, offer)) == "4357"
    api.add_cash(bench)
    assert api.pay(bench, offer, extra=1)["Result"]["Error"]
    assert "Result" not in api.commit(bench)
    assert statuses(sandbox) == ["held"]


def test_a_higher_fare_is_ticketed_by_default_and_cancelling_leaves_it_paid(api, sandbox):
    bench, offer = api.reopen()
    api.add_cash(bench)
    api.pay(bench, offer)
    sandbox.arm("flight.ticket", "price_up")
    assert api.commit(bench)["Result"]["Warning"]
    api.call(f"/air/receipt/reservations/{api.locator}/receipts")
    [entry] = sandbox.ledger()["flights"]
    assert (entry["status"], entry["segments"]) == ("ticketed", [])
    assert float(entry["amount"]) > offer["Price"]["TotalPrice"]
    assert "Offer" not in api.call(f"{RESERVATIONS}/{api.locator}", method="GET")["Reservation"]
