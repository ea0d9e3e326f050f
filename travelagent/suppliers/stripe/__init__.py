"""The company card, through Stripe's PaymentIntents."""

from travelagent.suppliers.stripe.calls import Stripe

__all__ = ["Stripe"]
