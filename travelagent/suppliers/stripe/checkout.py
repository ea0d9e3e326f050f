"""Saving a card on Stripe's hosted page: Checkout, in setup mode."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pydantic import Field

from travelagent.suppliers.errors import CallError
from travelagent.suppliers.protocols import SavedCard
from travelagent.suppliers.reading import Wire

if TYPE_CHECKING:
    from stripe import StripeClient

SESSION_PLACEHOLDER = "{CHECKOUT_SESSION_ID}"
"""Stripe replaces this with the session's id in the return URL."""

_SESSION_ID = re.compile(r"cs_\w{1,252}", re.ASCII)


@dataclass(frozen=True)
class CardSetup:
    owner: str
    """The `owner` that was passed to `begin`."""
    card: SavedCard | None
    """None until a card has been saved."""


class _Card(Wire):
    brand: str
    last4: str
    exp_month: int
    exp_year: int

    @property
    def label(self) -> str:
        brand = "Card" if self.brand == "unknown" else self.brand.replace("_", " ").title()
        return f"{brand} ending {self.last4}, expires {self.exp_month:02d}/{self.exp_year}"


class _Method(Wire):
    id: str
    customer: str
    card: _Card

    def read(self) -> SavedCard:
        return SavedCard(customer=self.customer, payment_method=self.id, label=self.card.label)


class _SetupIntent(Wire):
    status: str
    payment_method: dict[str, object] | None = None


class _Session(Wire):
    status: str
    client_reference_id: str = ""
    setup_intent: _SetupIntent | None = None

    def read(self) -> CardSetup:
        intent, card = self.setup_intent, None
        if self.status == "complete" and intent and intent.status == "succeeded":
            card = _Method.model_validate(intent.payment_method).read()
        return CardSetup(self.client_reference_id, card)


class _Opened(Wire):
    url: str = Field(pattern="^https?://")


def begin(api: "StripeClient", *, owner: str, success_url: str, cancel_url: str) -> str:
    reply = api.v1.checkout.sessions.create(
        {
            "mode": "setup",
            "allowed_payment_method_types": ["card"],
            # A card that belongs to no customer cannot be charged later.
            "customer_creation": "always",
            "client_reference_id": owner,
            "success_url": success_url,
            "cancel_url": cancel_url,
        }
    )
    return _Opened.model_validate(reply.to_dict()).url


def read(api: "StripeClient", session_id: str) -> CardSetup | None:
    if not _SESSION_ID.fullmatch(session_id):
        return None
    try:
        sessions = api.v1.checkout.sessions
        reply = sessions.retrieve(session_id, {"expand": ["setup_intent.payment_method"]})
    except CallError as error:
        if error.failure.code == "resource_missing":
            return None
        raise
    return _Session.model_validate(reply.to_dict()).read()
