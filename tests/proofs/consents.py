"""What people consented to, read from the quotes as they were shown, which never change."""

from tests.proofs.story import Change, Part, Purchase, Replacement, Story, Terms


def story_of(booking, disrupted=(), accepted=False, took_first_remedy=False):
    quotes = list(booking.quotes.filter(consent__isnull=False))
    rows = {reservation.pk: reservation for reservation in booking.reservations.all()}
    return Story(
        purchases=[_purchase(quote, rows) for quote in quotes if not quote.is_change],
        changes=[_change(quote, rows) for quote in quotes if quote.is_change],
        cancellations=[
            [_terms(rows[line.reservation], line.terms) for line in agreed.lines]
            for agreed in booking.cancellations.exclude(agreed_at=None)
        ],
        disrupted=frozenset(disrupted),
        accepted=accepted,
        credit_allowed=max(
            (line.offer.paid_by_credit.amount for quote in quotes for line in quote.lines),
            default=0,
        ),
        took_first_remedy=took_first_remedy,
        reported=frozenset(case.record.reference for case in booking.cases.all() if case.record),
    )


def _purchase(quote, rows):
    kept = (
        next(line for line in rows[pk].quote.lines if line.place == rows[pk].place)
        for pk in quote.keeps
    )
    return Purchase(quote.total.amount, tuple(map(_part, (*quote.lines, *kept))))


def _change(quote, rows):
    return Change(
        quote.total.amount,
        replacements=tuple(
            Replacement(_part(line), rows[line.replaces].record.reference, line.offer.is_exchange)
            for line in quote.lines
            if line.replaces
        ),
        additions=tuple(_part(line) for line in quote.lines if not line.replaces),
        releases=tuple(
            _terms(rows[release.reservation], release.terms)
            for release in quote.amendment.releases
            if release.terms
        ),
    )


def _part(line):
    offer = line.offer
    if offer.kind == "hotel":
        nights = str(offer.check_in), str(offer.check_out)
        return Part(line.traveler, "hotels", line.slot, offer.name, nights=nights)
    flights = ", ".join(
        f"{segment.flight} {segment.departs_at.date()}" for segment in offer.segments
    )
    return Part(
        line.traveler, "flights", line.slot, flights, tuple(extra.name for extra in offer.extras)
    )


def _terms(reservation, terms):
    return Terms(reservation.record.reference, terms.refund.amount, terms.credit.amount)
