"""Saves the company card on Stripe's hosted page. Only its ids and its label come back to us."""

from collections.abc import Callable
from typing import TypeVar

from django.conf import settings
from django.db import transaction
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from audit.log import record
from bookings.cases.lifecycle import DESK_CHAIN
from bookings.core.errors import ConflictError, InvalidInputError
from bookings.models import CompanyCard
from bookings.providers import gateway, registry
from travelagent.accounts.models import User
from travelagent.suppliers.outcomes import Done, Outcome
from travelagent.suppliers.stripe import Stripe

T = TypeVar("T")


def begin_saving(*, by: User, success_url: str, cancel_url: str) -> str:
    """Return the address of the hosted page."""
    return _ask_stripe(
        lambda stripe: stripe.begin_card_setup(
            owner=_owner(by), success_url=success_url, cancel_url=cancel_url
        )
    )


def finish_saving(checkout_id: str, *, by: User) -> CompanyCard:
    """A session counts once, so that an old return address cannot bring an old card back."""
    setup = _ask_stripe(lambda stripe: stripe.read_card_setup(checkout_id))
    if setup is None or setup.owner != _owner(by):
        raise InvalidInputError("not_yours", _("Stripe knows of no such card page of yours."))
    if setup.card is None:
        raise ConflictError("not_saved", _("No card was saved at Stripe."))
    with transaction.atomic():
        saved, is_new = CompanyCard.objects.get_or_create(
            checkout_id=checkout_id, defaults={"card": setup.card, "saved_by": by}
        )
        if not is_new:
            raise ConflictError("already_saved", _("That card was saved earlier. Nothing changed."))
        payload = {"summary": f"The company card is now {saved}.", "card": saved.pk}
        record(DESK_CHAIN, "card.saved", payload, actor=by)
    return saved


def _owner(person: User) -> str:
    """Another deployment on the same Stripe account has a person with this id too."""
    return salted_hmac(__name__, str(person.pk), algorithm="sha256").hexdigest()


def _ask_stripe(request: Callable[[Stripe], Outcome[T]]) -> T:
    if not settings.CHARGE_CARD:
        raise ConflictError("no_charging", _("Trips are not charged to a card here."))
    outcome = gateway.call(registry.CARD, request, urgent=True)
    if not isinstance(outcome, Done):
        message = _("The request to Stripe failed (%(code)s). The card has not changed.")
        raise ConflictError("stripe_failed", message % {"code": outcome.code})
    return outcome.value
