"""Minimal clients of the three wire formats."""

from datetime import UTC, datetime, timedelta

import httpx

from travelagent.sandbox import LoopbackTransport

NOW = datetime(2027, 1, 13, 15, tzinfo=UTC)
OUT = NOW.date() + timedelta(days=27)
BACK = OUT + timedelta(days=3)
PERSON = {"firstName": "Test", "lastName": "Traveler", "email": "traveler@example.com"}
PASSENGER = {
    "title": "ms",
    "gender": "f",
    "given_name": "Test",
    "family_name": "Traveler",
    "born_on": "1985-04-12",
    "email": "traveler@example.com",
    "phone_number": "+13125550100",
}


class Client(httpx.Client):
    """Talks to a sandbox in this process, or over HTTP when given its URL."""

    def __init__(self, sandbox, **options):
        url, transport = (
            (sandbox, httpx.HTTPTransport(verify=False))
            if isinstance(sandbox, str)
            else ("http://sandbox.test", LoopbackTransport(sandbox))
        )
        super().__init__(base_url=url + self.path, headers=self.key, transport=transport, **options)


class Duffel(Client):
    path = "/duffel/air"
    key = {"Authorization": "Bearer duffel_test_key", "Duffel-Version": "v2"}

    def create(self, path, params=None, **data):
        return self.post(path, json={"data": data}, params=params)

    def search(self, origin="ORD", destination="SFO", out=OUT, back=BACK, **extra):
        legs = [(origin, destination, out), (destination, origin, back)][: 2 if back else 1]
        slices = [
            {"origin": start, "destination": end, "departure_date": str(day)}
            for start, end, day in legs
        ]
        body = {"slices": slices, "passengers": [{"type": "adult"}], **extra}
        return self.create("/offer_requests", **body)

    def offers(self, *args, **kwargs):
        return data(self.search(*args, **kwargs))["offers"]

    def offer(self, *args, brand="Main Cabin", **kwargs):
        found = self.offers(*args, **kwargs)
        return min((offer for offer in found if brand_of(offer) == brand), key=price_of)

    def hold(self, offer, **changes):
        return self.order(offer, changes, type="hold")

    def buy(self, offer, **changes):
        return self.order(offer, changes, type="instant", payments=[payment(offer)])

    def pay(self, order):
        return self.create("/payments", order_id=order["id"], payment=payment(order))

    def quote(self, order):
        return self.create("/order_cancellations", order_id=order["id"])

    def confirm(self, quote):
        return self.post(f"/order_cancellations/{quote['id']}/actions/confirm")

    def cancel(self, order):
        return self.confirm(data(self.quote(order)))

    def every(self, path, **params):
        page = self.get(path, params=params).json()
        after = page["meta"]["after"]
        return page["data"] + (self.every(path, **params | {"after": after}) if after else [])

    def order(self, offer, changes, **body):
        passengers = [
            {**PASSENGER, "id": passenger["id"], **changes} for passenger in offer["passengers"]
        ]
        metadata = {"booking": "trip", "reference": "trip:flight"}
        return self.create(
            "/orders",
            selected_offers=[offer["id"]],
            passengers=passengers,
            metadata=metadata,
            **body,
        )


class LiteApi(Client):
    path = "/liteapi"
    key = {"X-API-Key": "sand_key"}

    def search(self, check_in=OUT, nights=3, place=None, **extra):
        body = {
            "checkin": str(check_in),
            "checkout": str(check_in + timedelta(days=nights)),
            "currency": "USD",
            "guestNationality": "US",
            "occupancies": [{"adults": 1}],
            **({"latitude": 37.77, "longitude": -122.42} if place is None else place),
            **extra,
        }
        return self.post("/search/v3.0/hotels/rates", json=body)

    def offer(self, tag="RFN", **kwargs):
        offers = data(self.search(**kwargs))[0]["roomTypes"]
        return next(offer for offer in offers if policy_of(offer)["refundableTag"] == tag)

    def prebook(self, offer):
        body = {"offerId": offer["offerId"], "usePaymentSdk": False}
        return self.post("/book/v3.0/rates/prebook", json=body)

    def book(self, prebook, reference="trip:hotel", **changes):
        body = {
            "prebookId": prebook["prebookId"],
            **({"clientReference": reference} if reference else {}),
            "holder": {**PERSON, "phone": "+13125550100"},
            "guests": [{**PERSON, "occupancyNumber": 1}],
            "payment": {"method": "ACC_CREDIT_CARD"},
            **changes,
        }
        return self.post("/book/v3.0/rates/book", json=body)

    def stay(self, tag="RFN", reference="trip:hotel"):
        return data(self.book(data(self.prebook(self.offer(tag))), reference))

    def cancel(self, booking):
        return self.put(f"/book/v3.0/bookings/{booking['bookingId']}")


class Stripe(Client):
    path = "/stripe/v1"
    key = {"Authorization": "Bearer sk_test_key"}

    def submit(self, path, key=None, **form):
        return self.post(path, data=form, headers={"Idempotency-Key": key} if key else {})

    def authorize(self, key=None, **changes):
        form = {
            "amount": 50_000,
            "currency": "usd",
            "customer": "cus_company",
            "payment_method": "pm_card_visa",
            "capture_method": "manual",
            "confirm": True,
            "off_session": True,
            "metadata[booking]": "trip",
            **changes,
        }
        return self.submit("/payment_intents", key, **form)

    def act(self, intent, action, **form):
        return self.submit(f"/payment_intents/{intent['id']}/{action}", **form)

    def refund(self, intent, **form):
        return self.submit("/refunds", payment_intent=intent["id"], **form)


def data(response):
    assert response.is_success, response.text
    body = response.json()
    return body if "id" in body else body["data"]


def refusal(response):
    """The status and the code, in any of the three formats."""
    if not response.content:
        return response.status_code, None
    body = response.json()
    error = body["errors"][0] if "errors" in body else body["error"]
    return response.status_code, error.get("code")


def payment(priced):
    return {
        "type": "balance",
        "amount": priced["total_amount"],
        "currency": priced["total_currency"],
    }


def price_of(offer):
    return float(offer["total_amount"])


def brand_of(offer):
    return offer["slices"][0]["fare_brand_name"]


def policy_of(offer):
    return offer["rates"][0]["cancellationPolicies"]


def statuses(sandbox, kind):
    return [entry["status"] for entry in sandbox.ledger()[kind]]
