"""What a draft would have done to past searches and bookings."""

from collections import Counter
from collections.abc import Hashable, Iterable
from decimal import Decimal

from policy.engine.context import AnyOffer
from policy.engine.exchange import Exchange, MissingRateError
from policy.engine.judge import judge_offers, judge_selection
from policy.engine.policy import Policy
from policy.engine.scope import Trip
from policy.engine.verdicts import Outcome, Verdict
from travelagent.domain.money import Money
from travelagent.domain.offers import Offer
from travelagent.domain.value import Value


class PastSearch(Value):
    label: str
    trip: Trip
    offers: tuple[Offer, ...]
    """All that the suppliers returned, the hidden ones too."""
    booked: tuple[Offer, ...] = ()


class Shift(Value):
    """How many offers would move from one outcome to another."""

    before: Outcome
    after: Outcome
    offers: int
    example: str


class BookingChange(Value):
    label: str
    before: Outcome
    after: Outcome
    explanation: str
    spend: tuple[Money, ...] = ()
    """The change in cost if the cheapest visible offer had replaced each hidden one."""
    stranded: bool = False
    """True when some part of the trip had no comparable offer left to book."""


class Preview(Value):
    searches: int
    offers: int
    bookings: int
    shifts: tuple[Shift, ...]
    emptied: tuple[str, ...]
    """The searches in which every flight, or every hotel, would newly be hidden."""
    changed_bookings: tuple[BookingChange, ...]

    @property
    def newly_hidden(self) -> int:
        return sum(shift.offers for shift in self.shifts if shift.after is Outcome.HIDDEN)

    @property
    def newly_for_approval(self) -> int:
        return sum(booking.after is Outcome.NEEDS_APPROVAL for booking in self.changed_bookings)

    @property
    def spend(self) -> tuple[Money, ...]:
        """The change in cost, by currency. A negative amount is a saving."""
        return _by_currency(money for booking in self.changed_bookings for money in booking.spend)


def preview(published: Policy, draft: Policy, history: Iterable[PastSearch]) -> Preview:
    searches = offers = bookings = 0
    counts: Counter[tuple[Outcome, Outcome]] = Counter()
    examples: dict[tuple[Outcome, Outcome], str] = {}
    emptied, changes = [], []
    for search in history:
        searches += 1
        offers += len(search.offers)
        bookings += bool(search.booked)
        before = judge_offers(published, search.trip, search.offers)
        after = judge_offers(draft, search.trip, search.offers)
        for offer, old, new in zip(search.offers, before, after, strict=True):
            if (move := (old.outcome, new.outcome))[0] is not move[1]:
                counts[move] += 1
                examples.setdefault(move, f"{offer.name}: {_why(old, new)}")
        left = _shown(search, after)
        parts_left = {_part(search, offer) for offer in left}
        if any(_part(search, offer) not in parts_left for offer in _shown(search, before)):
            emptied.append(search.label)
        if search.booked and (change := _rebook(published, draft, search, left)):
            changes.append(change)
    shifts = (
        Shift(before=old, after=new, offers=count, example=examples[old, new])
        for (old, new), count in counts.most_common()
    )
    return Preview(
        searches=searches,
        offers=offers,
        bookings=bookings,
        shifts=tuple(shifts),
        emptied=emptied,
        changed_bookings=changes,
    )


def _rebook(
    published: Policy, draft: Policy, search: PastSearch, left: list[AnyOffer]
) -> BookingChange | None:
    def judge(policy: Policy, *selected: AnyOffer) -> Verdict:
        return judge_selection(policy, search.trip, selected, search.offers)

    old, new = judge(published, *search.booked), judge(draft, *search.booked)
    if old.outcome is new.outcome:
        return None
    differences = []
    if new.outcome is Outcome.HIDDEN:
        hidden = [offer for offer in search.booked if judge(draft, offer).outcome is Outcome.HIDDEN]
        exchange = Exchange(draft.rates, search.trip.today, draft.rate_max_age_days)
        # If no single part is hidden, the total broke a rule, so every part is replaced.
        for booked in hidden or search.booked:
            instead = [offer for offer in left if _part(search, offer) == _part(search, booked)]
            differences.append(_difference(booked, instead, exchange))
    return BookingChange(
        label=search.label,
        before=old.outcome,
        after=new.outcome,
        explanation=_why(old, new),
        spend=_by_currency(change for change in differences if change is not None),
        stranded=any(change is None for change in differences),
    )


def _difference(booked: AnyOffer, left: list[AnyOffer], exchange: Exchange) -> Money | None:
    currency = booked.price.currency
    prices: list[Decimal] = []
    for offer in left:
        try:
            prices.append(exchange.convert(offer.price.amount, offer.price.currency, currency))
        except MissingRateError:
            continue
    return Money.of(min(prices), currency) - booked.base_price if prices else None


def _part(search: PastSearch, offer: AnyOffer) -> Hashable:
    """A key that is equal for offers that can replace each other."""
    return offer.kind, search.trip.ends_of(offer)


def _shown(search: PastSearch, verdicts: list[Verdict]) -> list[AnyOffer]:
    pairs = zip(search.offers, verdicts, strict=True)
    return [offer for offer, verdict in pairs if verdict.outcome is not Outcome.HIDDEN]


def _why(old: Verdict, new: Verdict) -> str:
    if new.findings:
        return new.findings[0].explanation
    return f"No longer a breach: {old.findings[0].explanation}"


def _by_currency(amounts: Iterable[Money]) -> tuple[Money, ...]:
    totals: dict[str, Money] = {}
    for amount in amounts:
        totals[amount.currency] = totals.get(amount.currency, amount * 0) + amount
    return tuple(totals[currency] for currency in sorted(totals))
