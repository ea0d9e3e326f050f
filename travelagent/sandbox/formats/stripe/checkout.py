"""Checkout in setup mode, and a stand-in for its hosted page that takes no card number."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from html import escape

from travelagent.sandbox.faults import Context
from travelagent.sandbox.formats.stripe import requests
from travelagent.sandbox.refusals import Reason, RefusedError
from travelagent.sandbox.store import Row, Store, Table
from travelagent.sandbox.wire import Json, Reply

SESSION_LIFETIME = timedelta(hours=24)
CARD_YEARS = 4
PAGE = """<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Simulated card page</title>
<main>
<h1>Simulated card page</h1>
<p>This is the sandbox, not Stripe. It takes no real card and charges nothing.</p>
{}
</main>
</html>
"""


@dataclass(frozen=True, slots=True)
class SampleCard:
    brand: str
    last4: str
    behaviour: str


SAMPLE_CARDS = {
    "pm_card_visa": SampleCard("visa", "4242", "is always approved"),
    "pm_card_mastercard": SampleCard("mastercard", "4444", "is always approved"),
    "pm_card_chargeCustomerFail": SampleCard("visa", "0341", "is saved, and then declined"),
}


class Session(Row):
    asked: requests.CreateSession
    url: str
    payment_method: str | None = None

    def status(self, now: datetime) -> str:
        if self.payment_method:
            return "complete"
        return "open" if now < self.created_at + SESSION_LIFETIME else "expired"

    @property
    def customer(self) -> str | None:
        created = self.payment_method and self.asked.customer_creation == "always"
        return self.id.replace("cs_test_", "cus_") if created else None


class Checkout:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._sessions = Table(store, "stripe checkout session", Session)

    def create(self, asked: requests.CreateSession, pages_at: str, ctx: Context) -> Json:
        if not (asked.currency or asked.allowed_payment_method_types):
            message = "Setup mode needs currency or allowed_payment_method_types."
            raise RefusedError(Reason.INVALID, message, field="currency", code="parameter_missing")
        key = f"cs_test_{self._store.new_id(24)}"
        session = Session(id=key, created_at=ctx.now, asked=asked, url=f"{pages_at}/{key}")
        return _session(self._sessions.add(session), ctx.now, expand=False)

    def retrieve(self, session_id: str, ctx: Context, *, expand: bool) -> Json:
        return _session(self._find(session_id), ctx.now, expand=expand)

    def show(self, session_id: str, ctx: Context) -> Reply:
        session = self._find(session_id)
        if (status := session.status(ctx.now)) != "open":
            return _page(410, f"<p>This session is {status}.</p>")
        choices = "".join(
            f'<p><label><input type="radio" name="card" value="{method}" required> '
            f"{card.brand.title()} ending {card.last4}, which {card.behaviour}</label></p>"
            for method, card in SAMPLE_CARDS.items()
        )
        form = (
            f'<form method="post"><fieldset><legend>Sample card</legend>{choices}</fieldset>'
            "<p><button>Save card</button></p></form>"
        )
        back = session.asked.cancel_url
        return _page(200, f'{form}<p><a href="{escape(back)}">Go back</a></p>' if back else form)

    def complete(self, session_id: str, payment_method: str, ctx: Context) -> Reply:
        session = self._find(session_id)
        if session.status(ctx.now) != "open":
            return self.show(session_id, ctx)
        if payment_method not in SAMPLE_CARDS:
            return _page(400, "<p>Go back, and choose one of the sample cards.</p>")
        self._sessions.update(session, payment_method=payment_method)
        location = session.asked.success_url.replace("{CHECKOUT_SESSION_ID}", session.id)
        return Reply(303, headers={"Location": location})

    def _find(self, session_id: str) -> Session:
        if session := self._sessions.get(session_id):
            return session
        raise RefusedError(Reason.NOT_FOUND, f"No such checkout.session: '{session_id}'")


def _session(session: Session, now: datetime, *, expand: bool) -> Json:
    intent, status = _setup_intent(session), session.status(now)
    return {
        "id": session.id,
        "object": "checkout.session",
        "livemode": False,
        "mode": "setup",
        "status": status,
        "client_reference_id": session.asked.client_reference_id,
        "customer": session.customer,
        "setup_intent": intent if expand else intent["id"],
        "url": session.url if status == "open" else None,
    }


def _setup_intent(session: Session) -> Json:
    method = None
    if session.payment_method:
        card = SAMPLE_CARDS[session.payment_method]
        expiry = {"exp_month": 12, "exp_year": session.created_at.year + CARD_YEARS}
        method = {
            "id": session.payment_method,
            "object": "payment_method",
            "type": "card",
            "customer": session.customer,
            "card": {"brand": card.brand, "last4": card.last4, **expiry},
        }
    return {
        "id": session.id.replace("cs_test_", "seti_"),
        "object": "setup_intent",
        "status": "succeeded" if method else "requires_payment_method",
        "customer": session.customer,
        "payment_method": method,
    }


def _page(status: int, content: str) -> Reply:
    return Reply(
        status, PAGE.format(content).encode(), {"Content-Type": "text/html; charset=utf-8"}
    )
