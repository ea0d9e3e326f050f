"""Reduces a booking to what accounting needs: what was bought, for how much, and its references."""

from collections.abc import Iterable
from typing import TypeVar

from django.contrib.auth.hashers import make_password
from django.db.models import Q
from django_fsm import can_proceed

from audit.log import erase
from bookings.core.erased import NOBODY
from bookings.core.states import CancellationStatus, State
from bookings.engine.unit_of_work import transition
from bookings.models import (
    Approval,
    Booking,
    Choices,
    Consent,
    IdempotentRequest,
    Inquiry,
    Reservation,
    Search,
    Step,
)
from bookings.privacy.payloads import without_landmarks
from bookings.reporting import facts
from bookings.saga.endings import drop_cancellation, drop_change
from policy.engine import Verdict
from travelagent.accounts.models import User
from travelagent.assistant import Dialogue
from travelagent.domain.offers import BaseOffer

ERASED = "[erased]"
NO_NAME = {"first_name": "Erased", "last_name": "person"}

AnyOffer = TypeVar("AnyOffer", bound=BaseOffer)


def erase_trip(booking: Booking, *, reason: str, actor: User | None = None) -> None:
    """The caller holds the booking's lock, and has found no obstacle."""
    facts.refresh_if_stale(booking)  # The lowest fare is measured from what is about to go.
    if booking.state != State.ROLLED_BACK and can_proceed(booking.close):
        transition(booking, booking.close, actor=actor)
    drop_change(booking)
    booking.traveler, booking.arranger, booking.cancellation = _anonymous_user(), None, None
    booking.companions.clear()
    booking.dialogue, booking.choices, booking.pending_reply = Dialogue(), Choices(), None
    booking.dropped_offers, booking.remarks = [], ()
    if booking.failure:
        booking.failure = booking.failure.replace(detail="")
    booking.save(force_update=True)

    booking.messages.all().delete()
    booking.notices.all().delete()
    forget_places(booking)
    booking.changes.all().delete()
    booking.listings.all().delete()
    booking.extras_listings.all().delete()
    # An approver's stored answer holds the whole conversation too.
    IdempotentRequest.objects.filter(body__id=str(booking.pk)).delete()
    booking.cancellations.exclude(status=CancellationStatus.AGREED).delete()
    booking.cancellations.update(remarks=[], agreed_by=booking.traveler)
    booking.cases.update(summary=ERASED, resolution=ERASED)
    _erase_quotes(booking)
    _erase_reservations(booking.reservations.all())
    erase(booking.chain, reason=reason, actor=actor)


def remove_from_party(booking: Booking, person: User) -> None:
    """Remove one traveler from a shared trip. Their reservations become anonymous."""
    facts.refresh_if_stale(booking)
    others = [traveler for traveler in booking.party if traveler != person]
    booking.traveler = others[0]
    booking.companions.set(others[1:])
    del booking.party
    if booking.state != State.ROLLED_BACK and can_proceed(booking.close):
        transition(booking, booking.close)  # Its quote is for a party that no longer exists.
    drop_change(booking)
    drop_cancellation(booking)
    booking.save(force_update=True)
    forget_places(booking)
    _erase_reservations(booking.reservations.filter(traveler=person))


def forget_places(booking: Booking) -> None:
    """Where a hotel was to be near. A search that another trip shares is that trip's too."""
    booking.place_lookups.all().delete()
    shared = Inquiry.objects.exclude(listing__booking=booking).exclude(search=None)
    theirs = Q(paid_by=booking) | Q(inquiries__listing__booking=booking)
    for search in Search.objects.filter(theirs).defer("offers").distinct():
        query = search.query.model_validate(without_landmarks(search.query.to_json()))
        if query != search.query and not shared.filter(search=search).exists():
            Search.objects.filter(pk=search.pk).update(query=query, shared=False)


def _anonymous_user() -> User:
    """The one account that owns every erased booking, so that none can be linked to another."""
    defaults = {**NO_NAME, "is_active": False, "password": make_password(None)}
    return User.objects.get_or_create(email=NOBODY, defaults=defaults)[0]


def _erase_quotes(booking: Booking) -> None:
    booking.quotes.filter(reservations=None).exclude(pk=booking.quote_id or 0).delete()
    Consent.objects.filter(quote__booking=booking).update(
        given_by=booking.traveler, ticket_names={}
    )
    Approval.objects.filter(quote__booking=booking).update(
        comment="", alternative=None, traveler=booking.traveler, cleared=[]
    )
    for quote in booking.quotes.all():
        booking.quotes.filter(pk=quote.pk).update(
            lines=tuple(
                line.replace(offer=_without_payload(line.offer), traveler=booking.traveler_id)
                for line in quote.lines
            ),
            approval_for=[],
            terms=[],
            # A finding can repeat the ground for an exception, which may be medical.
            verdict=Verdict(outcome=quote.verdict.outcome, version=quote.verdict.version),
            choices=Choices(),
        )


def _erase_reservations(reservations: Iterable[Reservation]) -> None:
    reservations, nobody = list(reservations), _anonymous_user()
    facts.unlink(reservations)
    for reservation in reservations:
        reservation.offer = reservation.offer and _without_payload(reservation.offer)
        reservation.traveler = nobody if reservation.traveler_id else None
        reservation.save(update_fields=["offer", "traveler"])
    for step in Step.objects.filter(reservation__in=reservations):
        offer = step.write.offer and _without_payload(step.write.offer)
        step.write = step.write.replace(passengers=(), remark="", offer=offer)
        # A supplier's error may quote the passenger.
        step.detail = ""
        step.save(update_fields=["write", "detail"])


def _without_payload(offer: AnyOffer) -> AnyOffer:
    return offer.model_validate(without_landmarks(offer.replace(payload={}).to_json()))
