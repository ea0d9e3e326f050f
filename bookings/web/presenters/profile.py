"""The name that a saved profile puts on tickets, and what its owner should know about it."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from bookings.services.profiles import suppliers_refusing
from travelagent.accounts.models import User
from travelagent.domain.names import NO_GIVEN_NAME, TicketName, UnticketableNameError


@dataclass(frozen=True)
class NameOnTickets:
    ticketed: TicketName | None = None
    is_corrected: bool = False
    is_single: bool = False
    warnings: list[str] = field(default_factory=list)


def present_name(person: User) -> NameOnTickets:
    if not person.get_full_name():
        return NameOnTickets()
    try:
        name = person.ticket_name
    except UnticketableNameError:
        ask = _("Tickets need this name in Latin letters. Enter the passport’s spelling below.")
        return NameOnTickets(warnings=[ask])
    misfit = _(
        "%(supplier)s cannot book %(name)s. %(limit)s A name is never shortened or padded for "
        "you: ask the airline or the travel desk what it accepts, and enter that as the spelling."
    )
    return NameOnTickets(
        ticketed=name,
        is_corrected=bool(person.ticket_first_name or person.ticket_last_name),
        is_single=name.given == NO_GIVEN_NAME,
        warnings=[
            misfit % {"supplier": supplier, "name": name, "limit": limit}
            for supplier, limit in suppliers_refusing(name).items()
        ],
    )
