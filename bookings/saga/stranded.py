"""The Case for a trip that has problems which no remedy has put right."""

from bookings.cases.lifecycle import close_case, open_case
from bookings.core.states import CaseKind
from bookings.models import Booking
from bookings.summary.trip import TripSummary
from travelagent.locales import as_company


@as_company()
def call_the_desk(booking: Booking) -> None:
    """Unless it has the trip already, for a record that its supplier no longer confirms."""
    kinds = (CaseKind.STRANDED, CaseKind.MISMATCH)
    if not any(case.kind in kinds for case in booking.open_cases):
        texts = dict.fromkeys(problem.text for problem in TripSummary(booking).problems)
        open_case(booking, CaseKind.STRANDED, note=" ".join(texts))


def stand_the_desk_down(booking: Booking) -> None:
    for case in booking.open_cases:
        if case.kind == CaseKind.STRANDED:
            close_case(case, "The trip no longer has a problem.")
