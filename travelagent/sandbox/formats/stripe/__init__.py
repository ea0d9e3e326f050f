"""Stripe's PaymentIntents and refunds."""

from travelagent.sandbox.formats.stripe.api import Stripe

__all__ = ["Stripe"]
