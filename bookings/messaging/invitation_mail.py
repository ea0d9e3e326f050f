"""Invitations in the outbox. The link in one is as good as a password until it is used."""

from collections.abc import Collection
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.urls import reverse

from bookings.models import Notice


def undelivered(**signal: Any) -> list[str]:
    tried = _invitations().filter(sent_at=None, attempts__gt=0)
    return sorted(tried.values_list("recipient", flat=True))


def withdraw(addresses: Collection[str], **signal: Any) -> None:
    _invitations().filter(recipient__in=addresses, sent_at=None).delete()


def forget_sent_links() -> None:
    """The demo keeps them, since its mailbox page is the only place where they arrive."""
    if not settings.DEMO:
        _invitations().exclude(sent_at=None).update(text="", html="")


def _invitations() -> QuerySet[Notice]:
    before_key = reverse("invitation", args=["key"]).removesuffix("key/")
    return Notice.objects.filter(booking=None, text__contains=before_key)
