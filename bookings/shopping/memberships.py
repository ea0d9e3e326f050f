"""Which fare codes and loyalty numbers go with a booking's search at one supplier."""

from django.utils.crypto import salted_hmac
from django.views.decorators.debug import sensitive_variables

from bookings.models import Booking, NegotiatedFare
from bookings.providers import gateway
from travelagent.accounts.models import User
from travelagent.domain.memberships import NO_ACCOUNTS, Accounts, FareCode, Member
from travelagent.domain.names import UnticketableNameError
from travelagent.domain.people import Documents
from travelagent.suppliers.protocols import Capabilities


def accounts_at(supplier: str, booking: Booking) -> Accounts:
    """One search prices a whole party, so it carries nobody's numbers."""
    can = gateway.supplier(supplier).capabilities
    negotiated = NegotiatedFare.objects.all() if can.fare_codes else ()
    return Accounts(
        fare_codes=tuple(FareCode(airline=fare.airline, code=fare.code) for fare in negotiated),
        member=_member(booking.traveler, can) if len(booking.party) == 1 else None,
    )


@sensitive_variables()
def fingerprint(accounts: Accounts) -> str:
    """Keyed, since a loyalty number is short enough to be guessed from a plain hash."""
    if accounts == NO_ACCOUNTS:
        return ""
    return salted_hmac(__name__, accounts.model_dump_json(), algorithm="sha256").hexdigest()


@sensitive_variables()
def _member(person: User, can: Capabilities) -> Member | None:
    held = person.readable_documents or Documents()
    taken = Documents(
        loyalty=held.loyalty if can.member_fares else (),
        hotel_loyalty=tuple(
            card for card in held.hotel_loyalty if card.programme in can.hotel_programmes
        ),
    )
    if taken == Documents():
        return None
    try:
        can.names.require_fit(person.ticket_name)
    except UnticketableNameError:
        return None  # The quote will ask for the name to be corrected.
    return Member(person=person.pk, name=person.ticket_name, documents=taken)
