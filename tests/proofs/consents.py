"""What people consented to, read from the quotes as they were shown, which never change."""

from tests.proofs.story import Change, Part, Purchase, Story, Terms


def story_of(booking, disrupted=(), accepted=False):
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
        reported=frozenset(case.record.reference for case in booking.cases.all() if case.record),
    )


def _purchase(quote, rows):
    kept = (
        next(line for line in rows[pk].quote.lines if line.place == rows[pk].place)
        for pk in quote.keeps
    )
    return Purchase(quote.total.amount, tuple(map(_part, (*quote.lines, *kept))))


def _change(quote, rows):
    [line] = quote.lines
    old = rows[line.replaces]
    asked = quote.booking.changes.filter(part=old, created_at__lte=quote.created_at).last()
    release = _terms(old, asked.release) if asked and asked.release else None
    return Change(quote.total.amount, _part(line), old.record.reference, release)


def _part(line):
    offer = line.offer
    if offer.kind == "hotel":
        return Part(line.traveler, "hotels", line.slot, offer.name)
    flights = ", ".join(
        f"{segment.flight} {segment.departs_at.date()}" for segment in offer.segments
    )
    return Part(line.traveler, "flights", line.slot, flights)


def _terms(reservation, terms):
    return Terms(reservation.record.reference, terms.refund.amount, terms.credit.amount)
