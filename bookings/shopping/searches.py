"""Billed searches: sharing them, counting them, and keeping each traveler within a budget."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import Prefetch, QuerySet
from django.utils import timezone

from bookings.core import timing
from bookings.core.products import PRODUCTS
from bookings.core.states import Kind
from bookings.engine.queues import ADVANCE
from bookings.engine.unit_of_work import audit, wake_after_commit
from bookings.models import Booking, Search
from bookings.models.stored_offers import compact, forget_parsed
from bookings.providers import gateway, registry
from bookings.shopping.memberships import accounts_at, fingerprint
from travelagent import memory
from travelagent.accounts.models import User
from travelagent.domain.landmarks import Landmark
from travelagent.domain.memberships import Accounts
from travelagent.domain.money import Money
from travelagent.domain.offers import AnyOffer
from travelagent.domain.trips import Place
from travelagent.suppliers import large_replies
from travelagent.suppliers.outcomes import Done, NotSent, Outcome
from travelagent.suppliers.protocols import HotelQuery, Query

BUDGET_PERIOD = timedelta(days=1)
HUGE_SEARCH = 1_000
"""In offers. Judging so many takes tens of megabytes."""
LARGE_SEARCH = 100
"""In offers. So many are made compact before the booking is locked again."""

Found = Outcome[Sequence[AnyOffer]]


@dataclass(frozen=True)
class OverBudget:
    until: datetime


@dataclass(frozen=True)
class Spend:
    flight_searches: int
    hotel_searches: int
    cost: Money

    def __str__(self) -> str:
        return (
            f"{self.cost} (flight searches: {self.flight_searches}, hotel: {self.hotel_searches})"
        )


def hotel_query(
    place: Place, check_in: date, check_out: date, near: Landmark | None = None
) -> HotelQuery:
    return HotelQuery(
        city=place.city,
        country=place.country,
        latitude=place.latitude,
        longitude=place.longitude,
        check_in=check_in,
        check_out=check_out,
        currency=settings.COMPANY_CURRENCY,
        nationality=settings.COMPANY_COUNTRY,
        time_zone=place.time_zone,
        near=near,
    )


def find_shared(supplier: str, query: Query, accounts: Accounts) -> Search | None:
    """An identical search that is under way or recent, and not used up.

    One that carried a person's numbers is identical only to that person's.
    """
    search = Search.objects.filter(key=_key(supplier, query, accounts), shared=True).first()
    if search and search.expires_at <= timezone.now():
        Search.objects.filter(pk=search.pk, expires_at=search.expires_at).update(shared=False)
        return None
    return search


def is_alive(search: Search) -> bool:
    """Whether it has results, or may still get them."""
    waiting = search.status == Search.Status.PENDING and search.expires_at > timezone.now()
    return waiting or search.status == Search.Status.DONE


def start(booking: Booking, supplier: str, query: Query, *, shared: bool) -> Search | None:
    """None when another booking began the same search first."""
    kind, accounts = Kind(query.kind), accounts_at(supplier, booking)
    try:
        with transaction.atomic():
            search = booking.searches.create(
                kind=kind,
                supplier=supplier,
                query=query,
                key=_key(supplier, query, accounts),
                shared=shared,
                fee=settings.SEARCH_FEE if PRODUCTS[kind].has_search_fee else 0,
                expires_at=timezone.now() + timing.lease(),
            )
    except IntegrityError:
        return None
    search.accounts = accounts
    return search


def call(search: Search) -> Found:
    query = search.query.replace(accounts=search.accounts)
    found: Found = gateway.call(search.supplier, lambda adapter: adapter.search(query))
    if not isinstance(found, Done) or len(found.value) < LARGE_SEARCH:
        return found
    with large_replies.parsing:
        return Done(compact(found.value))


def finish(booking: Booking, search: Search, result: Found) -> None:
    search.billed = not isinstance(result, NotSent)
    changed = ["status", "billed"]
    if isinstance(result, Done):
        search.status, search.offers = Search.Status.DONE, compact(result.value)
        expiries = (offer.expires_at for offer in search.offers if offer.expires_at)
        search.expires_at = min([timezone.now() + settings.SEARCH_CACHE, *expiries])
        changed += ["offers", "expires_at"]
        if len(search.offers) >= HUGE_SEARCH:
            memory.release_after_task(forget_parsed)
    else:
        search.status, search.shared = Search.Status.FAILED, False
        changed.append("shared")
    search.save(update_fields=changed)
    outcome = f"{len(search.offers)} offers" if isinstance(result, Done) else result.code
    audit(
        booking,
        "spend.search",
        f"A {search}, {'billed' if search.billed else 'not billed'}: {outcome}",
        search=search.pk,
        kind=search.kind,
        billed=search.billed,
        fee=str(search.fee),
    )
    others = search.inquiries.exclude(listing__booking=booking)
    for waiting in others.values_list("listing__booking", flat=True):
        wake_after_commit(ADVANCE, str(waiting))


def stop_sharing(search_id: int) -> None:
    Search.objects.filter(pk=search_id).update(shared=False)


def check_budget(traveler: User) -> OverBudget | None:
    times = _recent(traveler).order_by("-created_at").values_list("created_at", flat=True)
    oldest = times[_allowance() - 1 : _allowance()]
    return OverBudget(oldest[0] + BUDGET_PERIOD) if oldest else None


def left_for(traveler: User) -> int:
    return max(_allowance() - _recent(traveler).count(), 0)


def count_unshared(booking: Booking, query: Query) -> int:
    """How many searches it would take to put a query to every supplier."""
    names = registry.switched_on(query.kind)
    return sum(find_shared(name, query, accounts_at(name, booking)) is None for name in names)


def _allowance() -> int:
    return max(int(settings.SEARCH_BUDGET), 1)


def _recent(traveler: User) -> QuerySet[Search]:
    since = timezone.now() - BUDGET_PERIOD
    return Search.objects.filter(paid_by__traveler=traveler, billed=True, created_at__gt=since)


def spend_of(booking: Booking) -> Spend:
    billed = getattr(booking, "billed_searches", None)
    if billed is None:
        billed = _billed().filter(paid_by=booking)
    kinds = Counter(search.kind for search in billed)
    cost = Money.of(sum(search.fee for search in billed), settings.COMPANY_CURRENCY)
    return Spend(kinds[Kind.FLIGHT], kinds[Kind.HOTEL], cost)


def prefetch_spend() -> "Prefetch[str]":
    """Lets `spend_of` answer for a whole page of bookings from one query."""
    return Prefetch("searches", _billed(), to_attr="billed_searches")


def _billed() -> QuerySet[Search]:
    return Search.objects.filter(billed=True).only("paid_by", "kind", "fee")


def _key(supplier: str, query: Query, accounts: Accounts) -> str:
    asked = f"{supplier} {query.model_dump_json()}{fingerprint(accounts)}"
    return hashlib.sha256(asked.encode()).hexdigest()
