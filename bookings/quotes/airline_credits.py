"""Puts a traveler's airline credits on a quote's lines, and says what becomes of each."""

from collections.abc import Iterator, Sequence

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from bookings.models import AirlineCredit, Booking, Line
from bookings.providers import gateway
from travelagent.domain.offers import AnyOffer, AppliedCredit
from travelagent.formats import local
from travelagent.locales import as_company


class Wallet:
    """The unused credits of a trip's travelers, the first to expire first."""

    def __init__(self, booking: Booking) -> None:
        unused: QuerySet[AirlineCredit] = AirlineCredit.objects.filter(
            reservation__traveler__in=booking.party, used_at=None
        ).exclude(expires_on__lt=booking.traveler.today)
        self.credits = list(unused.select_related("reservation"))

    def with_issuer_of(self, offer: AnyOffer) -> list[AirlineCredit]:
        return [
            credit
            for credit in self.credits
            if (source := credit.reservation.offer) and offer.credit_issuer
            if source.credit_issuer == offer.credit_issuer
        ]

    def matching(self, line: Line) -> list[AirlineCredit]:
        alike = self.with_issuer_of(line.offer)
        return [credit for credit in alike if credit.reservation.traveler_id == line.traveler]

    def spendable_on(self, line: Line) -> list[AirlineCredit]:
        return [credit for credit in self.matching(line) if can_pay(credit, line.offer)]


def can_pay(credit: AirlineCredit, offer: AnyOffer) -> bool:
    """As far as is known before the airline is asked, which the price check does."""
    return (
        bool(credit.supplier_id)
        and not offer.is_exchange
        and (credit.reservation.supplier, credit.amount.currency)
        == (offer.supplier, offer.price.currency)
        and gateway.supplier(offer.supplier).capabilities.credits
    )


def attach(booking: Booking, lines: Sequence[Line]) -> list[Line]:
    """One credit a ticket. One that is worth more than the fare is used only when asked for."""
    wish, bare = booking.request.use_credit, [_with_credit(line, None) for line in lines]
    if wish is False or not any(line.offer.credit_issuer for line in lines):
        return bare
    wallet, attached = Wallet(booking), []
    for line in bare:
        spendable = wallet.spendable_on(line)
        whole = [credit for credit in spendable if credit.amount <= line.offer.price]
        larger = sorted(spendable, key=lambda credit: credit.amount) if wish else []
        credit = next(iter(whole or larger), None)
        wallet.credits = [other for other in wallet.credits if other != credit]
        attached.append(_with_credit(line, credit))
    return attached


def renew(booking: Booking, lines: Sequence[Line]) -> list[Line]:
    """After a rollback, a credit that was spent has come back as another."""
    paying = [line for line in lines if line.offer.credit]
    unused = {credit.supplier_id for credit in Wallet(booking).credits} if paying else set()
    if all(line.offer.credit and line.offer.credit.id in unused for line in paying):
        return list(lines)
    renewed = {line.place: line for line in attach(booking, paying)}
    return [renewed.get(line.place, line) for line in lines]


@as_company()
def terms(booking: Booking, lines: Sequence[Line]) -> list[str]:
    """No credit's code is among them, since approvers and companions read a quote."""
    is_asked_for = booking.request.use_credit
    if not (is_asked_for or any(line.offer.credit_issuer for line in lines)):
        return []
    wallet, names = Wallet(booking), {person.pk: str(person) for person in booking.party}
    spent = {line.offer.credit.id for line in lines if line.offer.credit}
    found = [
        f"{names[line.traveler]}: {term}" if len(names) > 1 else term
        for line in lines
        for term in _terms_of(booking, line, wallet, spent)
    ]
    if is_asked_for and not found:
        return [_("No airline credit is used: none on record is with an airline on this quote.")]
    return list(dict.fromkeys(found))


def _terms_of(booking: Booking, line: Line, wallet: Wallet, spent: set[str]) -> Iterator[str]:
    offer = line.offer
    if offer.credit:
        facts = {"credit": offer.credit.name, "paid": offer.paid_by_credit, "price": offer.price}
        yield _("The %(credit)s pays %(paid)s of the ticket’s %(price)s.") % facts
        if rest := offer.credit.amount - offer.paid_by_credit:
            yield _("The airline may keep the other %(rest)s of that credit.") % {"rest": rest}
    for credit in wallet.matching(line):
        if credit.supplier_id not in spent:
            facts = {"credit": _describe(credit), "reason": _why_unused(booking, credit, offer)}
            yield _("The %(credit)s is not used: %(reason)s.") % facts


def _why_unused(booking: Booking, credit: AirlineCredit, offer: AnyOffer) -> str:
    wish = booking.request.use_credit
    if not can_pay(credit, offer):
        return _("it cannot be spent here, so to use it, ask the travel desk before you confirm")
    if wish is False:
        return _("you chose to keep it")
    if offer.credit:
        return _("a ticket takes one credit")
    if wish is None and credit.amount > offer.price:
        return _("it is worth more than this fare, and the airline may keep the rest")
    return _("the airline did not take it")


def _describe(credit: AirlineCredit) -> str:
    facts = {"name": credit.name, "amount": credit.amount}
    if credit.expires_on is None:
        return _("%(name)s of %(amount)s") % facts
    day = local(credit.expires_on, "date")
    return _("%(name)s of %(amount)s (to use by %(day)s)") % (facts | {"day": day})


def _with_credit(line: Line, credit: AirlineCredit | None) -> Line:
    applied = credit and AppliedCredit(
        id=credit.supplier_id, name=credit.name, amount=credit.amount
    )
    return line.replace(offer=line.offer.replace(credit=applied))
