"""Asks the supplier for each offer's price just before buying, and stops at any change.

An offer that has expired, or whose search another order has used up, is first found again.
"""

from functools import partial

from django.db.models import Q, QuerySet
from django.utils import timezone

from bookings.core import timing
from bookings.core.errors import ConflictError
from bookings.core.products import PRODUCTS
from bookings.core.states import State
from bookings.engine.jobs import Continue, Job, Next, Sleep
from bookings.engine.unit_of_work import audit_decision
from bookings.models import Booking, Reservation, Search
from bookings.providers import gateway, rate_limits
from bookings.quotes import gatekeeper, party, terms
from bookings.saga import rollback
from bookings.shopping import searches
from travelagent.compiled_queries import compiled_once
from travelagent.domain.offers import AnyOffer
from travelagent.suppliers.outcomes import Done, Failure, Outcome, Recovery, Refused

MAX_TIMES_FOUND_AGAIN = 2


def next_step(booking: Booking, reservation: Reservation) -> Next:
    offer, now = reservation.offer, timezone.now()
    assert offer is not None
    if reservation.due_at > now:
        return Sleep(reservation.due_at, busy=True)
    expired = offer.expires_at is not None and offer.expires_at <= now
    if not reservation.stale and (expired or _is_spent(reservation)):
        _fail(booking, reservation, Refused("offer_expired", Recovery.SEARCH_AGAIN))
        return Continue()
    if turn := rate_limits.admit(reservation.supplier, searching=reservation.stale):
        return Sleep(turn, busy=True)
    if reservation.stale:
        return _find_again(booking, reservation)
    if reservation.is_exchange:  # Only the write itself can price a change, and it does.
        _record_price(reservation.pk, booking, Done(offer))
        return Continue()
    return Job(
        partial(gateway.call, reservation.supplier, lambda adapter: adapter.price(offer)),
        partial(_record_price, reservation.pk),
    )


def mark_stale(reservation: Reservation) -> bool:
    """Have the offer found again, unless that has been done too often."""
    if reservation.times_found_again >= MAX_TIMES_FOUND_AGAIN:
        return False
    reservation.times_found_again += 1
    reservation.stale, reservation.priced_at = True, None
    return True


def spend_search(booking: Booking, reservation: Reservation) -> bool:
    """Claim a single-use search for this order. Of two bookings that share one, only one can."""
    if not gateway.supplier(reservation.supplier).capabilities.single_use_searches:
        return True
    unspent = Q(spent_by=None) | Q(spent_by=reservation)
    ours = Search.objects.filter(unspent, pk=reservation.search_id or 0)
    if ours.update(spent_by=reservation, shared=False):
        return True
    _fail(booking, reservation, Refused("offer_already_used", Recovery.SEARCH_AGAIN))
    return False


def _is_spent(reservation: Reservation) -> bool:
    if not gateway.supplier(reservation.supplier).capabilities.single_use_searches:
        return False
    spenders = _spender_of(reservation.search_id or 0)
    return any(reservation.record or spender != reservation.pk for spender in spenders)


@compiled_once
def _spender_of(search_id: int) -> QuerySet[Search, int | None]:
    spent = Search.objects.filter(pk=search_id, spent_by__isnull=False)
    return spent.values_list("spent_by", flat=True)


def _find_again(booking: Booking, reservation: Reservation) -> Job[searches.Found]:
    """The search is this booking's own, so no other can use it up in the meantime."""
    query = Search.objects.values_list("query", flat=True).get(pk=reservation.search_id or 0)
    search = searches.start(booking, reservation.supplier, query, shared=False)
    assert search is not None
    return Job(partial(searches.call, search), partial(_record_search, reservation.pk, search))


def _record_search(pk: int, search: Search, booking: Booking, found: searches.Found) -> None:
    searches.finish(booking, search, found)
    reservation = booking.reservation(pk)
    old = reservation.offer
    if old is None or not _still_needed(booking):
        return None
    if not isinstance(found, Done):
        return _fail(booking, reservation, found)
    same = [offer for offer in found.value if offer.identity == old.identity]
    if not same:
        return _fail(booking, reservation, Refused("no_longer_offered", Recovery.DROP_OFFER))
    cheapest = min(same, key=lambda offer: offer.price.amount)
    as_chosen = cheapest.with_extras(old.extras).replace(credit=old.credit)
    reservation.set_offer(PRODUCTS[old.kind].as_repriced(old, as_chosen))
    reservation.search, reservation.stale = search, False
    return None


def _record_price(pk: int, booking: Booking, priced: Outcome[AnyOffer]) -> None:
    reservation = booking.reservation(pk)
    if reservation.offer is None or not _still_needed(booking):
        return
    if not isinstance(priced, Done):
        _fail(booking, reservation, priced)
        return
    reservation.set_offer(PRODUCTS[reservation.kind].as_repriced(reservation.offer, priced.value))
    reservation.priced_at = timezone.now()
    if booking.state != State.ROLLING_BACK and all(part.priced_at for part in booking.trip_parts()):
        _compare_with_quote(booking)


def _still_needed(booking: Booking) -> bool:
    return booking.state in (State.BOOKING, State.CHANGING, State.ROLLING_BACK)


def _fail(booking: Booking, reservation: Reservation, failure: Failure) -> None:
    if failure.recovery is Recovery.SEARCH_AGAIN and mark_stale(reservation):
        rollback.note_recovery(booking, failure.code, failure.recovery, "Search for it again")
        return
    reservation.count_failure(final=isinstance(failure, Refused))
    if reservation.failures >= timing.READ_ATTEMPTS:
        # With no new price to put to the traveler, a price change is a lost offer.
        lost = failure.recovery is Recovery.REPRICE
        recovery = Recovery.DROP_OFFER if lost else failure.recovery
        rollback.abandon(booking, reservation, failure.code, recovery)


def _compare_with_quote(booking: Booking) -> None:
    """The last check before money moves: the price, the terms, and the policy of this moment."""
    quote, now = booking.quote, timezone.now()
    assert quote is not None
    parts = booking.quoted_parts()
    check = terms.Repricing(
        quoted=tuple(line.offer for line in quote.lines),
        priced=tuple(part.offer for part in parts if part.offer),
        found_again=tuple(bool(part.times_found_again) for part in parts),
        placed=tuple(part.record is not None for part in parts),
        quoted_at=quote.created_at,
        now=now,
    )
    objections = terms.objections(check)
    audit_decision(
        booking,
        "price_check",
        " ".join(change.text for _, change in objections) or "The price and terms still hold",
        given=check.facts(),
        rule="Any change in price or terms stops the booking and asks again.",
        verdict=[change.text for _, change in objections],
    )
    if objections:
        rollback.requote(booking, parts[objections[0][0]], "price_changed")
        return
    booking.reload_party()
    lines, kept = rollback.lines_as_priced(booking)
    try:  # Some suppliers say only now that they need a passport.
        party.require_details(booking, lines)
    except ConflictError as error:
        rollback.abandon(booking, parts[0], error.code, Recovery.DECLINE, detail=str(error))
        return
    if gatekeeper.now_demands_more(booking, quote, lines, kept):
        rollback.requote(booking, parts[0], "policy_changed")
        return
    if party.has_new_name(booking):
        rollback.requote(booking, parts[0], "name_changed")
        return
    for part in parts:
        if part.offer and not part.record and part.offer.payable != part.amount:
            part.amount = part.offer.payable
