"""Who is asked to approve a trip. It is never the traveler."""

from collections.abc import Collection, Iterator

from django.db import transaction
from django.utils import timezone

from bookings.models import Absence, Booking
from policy.engine import ApprovalTerms
from travelagent.accounts.models import User
from travelagent.accounts.roles import Role


def find_approver(
    traveler: User, terms: ApprovalTerms, *, passed_over: Collection[int] = ()
) -> User | None:
    """The manager, else the policy's fallback approver, else a travel manager; or their cover."""
    barred = {traveler.pk, traveler.host_id or traveler.pk, *passed_over}
    found = (_or_cover(person, barred) for person in _candidates(traveler, terms))
    return next((person for person in found if person), None)


def is_available(approver: User) -> bool:
    return approver.is_active and _absence_today(approver) is None


@transaction.atomic
def record_absence(absence: Absence) -> None:
    """Requests that are already waiting are looked at again, and so move to the cover."""
    absence.save()
    waiting = Booking.objects.filter(
        quote__approval__approver=absence.approver, quote__approval__decision=""
    )
    waiting.update(next_run_at=timezone.now())


def _candidates(traveler: User, terms: ApprovalTerms) -> Iterator[User]:
    if manager := traveler.approving_manager:
        yield manager
    yield from User.objects.filter(pk=terms.fallback_approver or 0)
    yield from User.objects.with_role(Role.TRAVEL_MANAGER).order_by("pk")


def _or_cover(person: User, barred: Collection[int]) -> User | None:
    """A cover may be away too, and two people may cover for each other."""
    seen = set(barred)
    while person.pk not in seen:
        seen.add(person.pk)
        absence = _absence_today(person)
        if absence is None:
            return person if person.is_active else None
        person = absence.cover
    return None


def _absence_today(person: User) -> Absence | None:
    today = person.today
    return person.absences.filter(first_day__lte=today, last_day__gte=today).last()
