"""Who travels, and whether suppliers will have all that they need to know of each."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from bookings.core.errors import ConflictError, InvalidInputError, NotAllowedError
from bookings.core.products import PRODUCTS
from bookings.engine.access import may_act_for
from bookings.engine.unit_of_work import audit
from bookings.models import Booking, Line
from bookings.providers import gateway
from travelagent.accounts.models import User
from travelagent.domain.names import TicketName, UnticketableNameError

MAX_PARTY = 6


def assign(booking: Booking, people: Sequence[User], *, by: User) -> None:
    """Set who travels. The conversation uses the first person's home airport and time zone."""
    people = list(dict.fromkeys(people))
    if not 1 <= len(people) <= MAX_PARTY:
        raise InvalidInputError(
            "party_size", _("A trip is for 1 to %(limit)s people.") % {"limit": MAX_PARTY}
        )
    if not may_act_for(by, people):
        raise NotAllowedError("not_arranger", _("You can book only for people who have named you."))
    booking.traveler, booking.arranger = people[0], None if people[0] == by else by
    booking.companions.set(people[1:])
    vars(booking).pop("party", None)
    audit(
        booking,
        "party.named",
        f"The trip is for {', '.join(map(str, people))}",
        actor=by,
        traveler={"id": people[0].pk, "name": str(people[0])},
        travelers=[person.pk for person in people],
    )


def require_details(booking: Booking, lines: Sequence[Line]) -> None:
    """Raise if a profile lacks what suppliers need. Checked early, so that nothing is held."""
    for person in booking.party:
        own = person == booking.traveler and not booking.arranger
        offers = [line.offer for line in lines if line.traveler == person.pk]
        if offers and (missing := person.missing_details):
            message = (
                _("Suppliers need your %(details)s. Add to your profile.")
                if own
                else _("Suppliers need %(name)s’s %(details)s. Add to %(name)s’s profile.")
            )
            _refuse(message % {"name": person, "details": ", ".join(missing)})
        for offer in offers:
            try:
                gateway.supplier(offer.supplier).capabilities.names.require_fit(person.ticket_name)
            except UnticketableNameError as error:
                remedy = (
                    _("Correct the name on the ticket in your profile.")
                    if own
                    else _("Correct the name on the ticket in %(name)s’s profile.")
                )
                _refuse(f"{error} {remedy % {'name': person}}")
            if PRODUCTS[offer.kind].needs_passport(offer):
                passport = person.documents.passport
                if passport is None or passport.expires_on <= offer.last_day:
                    need = _("%(airline)s needs a passport that is valid for the whole trip.")
                    remedy = (
                        _("Add it to your profile.") if own else _("Add it to %(name)s’s profile.")
                    )
                    _refuse(f"{need} {remedy}" % {"airline": offer.vendor, "name": person})


def ticket_names(booking: Booking) -> dict[int, TicketName]:
    """As the profiles spell them now, for everyone whom the quote names."""
    quote = booking.quote
    quoted = quote.named if quote else set()
    return {person.pk: person.ticket_name for person in booking.party if person.pk in quoted}


def quoted_names(booking: Booking) -> list[str]:
    """As confirmed, or else as they would be ticketed now. Empty while one cannot be ticketed."""
    assert booking.quote is not None
    quote = booking.quote
    try:
        names = quote.consent.ticket_names if quote.is_consented else ticket_names(booking)
    except UnticketableNameError:
        return []
    return [str(names[person.pk]) for person in booking.party if person.pk in names]


def has_new_name(booking: Booking) -> bool:
    """Whether a profile no longer gives the name that was confirmed with the quote."""
    assert booking.quote is not None
    confirmed, current = booking.quote.consent.ticket_names, ticket_names(booking)
    return any(current.get(person, name) != name for person, name in confirmed.items())


def _refuse(message: str) -> None:
    raise ConflictError("profile_incomplete", message)
