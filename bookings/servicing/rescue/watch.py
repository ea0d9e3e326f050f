"""Keeps remedies on offer for as long as a trip has problems, and for no longer."""

import hashlib
from datetime import datetime, timedelta

from django.utils import timezone

from bookings.core.states import CancellationStatus, ChangeStatus, State
from bookings.engine.unit_of_work import audit
from bookings.messaging.replies import say
from bookings.models import Booking, Choices, Option
from bookings.models.remedies import Rescue
from bookings.saga import endings, stranded
from bookings.servicing.rescue.flights import Trouble
from bookings.summary.trip import TripSummary
from travelagent.locales import as_company

NEWS_PATIENCE = timedelta(seconds=30)
"""How long bad news is held back, so that the remedies can come with it."""
LOOK_AGAIN = timedelta(hours=12)
"""A problem can end by the clock alone, when its night or its trip is over."""
ENOUGH_REMEDIES = 2
MAX_SEARCHES_UNASKED = 4
"""For remedies to one set of problems. After that, they are renewed when the traveler asks."""


def follow_problems(booking: Booking) -> bool:
    """Begin, renew or withdraw the search for remedies. Return whether it did any of these."""
    has_problems = bool(TripSummary(booking).problems)
    is_new, booking.has_problems = has_problems and not booking.has_problems, has_problems
    if not has_problems:
        stranded.stand_the_desk_down(booking)
    if is_new and booking.state == State.SETTLED and _is_caused_by_a_supplier(booking):
        stranded.call_the_desk(booking)  # Only a confirmed trip can take a remedy.
    if booking.state != State.CONFIRMED:
        return False
    rescue = booking.rescue
    if rescue and (
        rescue.fingerprint != _fingerprint(booking) or _withdraw_lapsed(booking, rescue)
    ):
        endings.drop_change(booking)
        return True
    if is_new and _is_caused_by_a_supplier(booking):
        # What was being considered was priced for a trip that no longer is.
        endings.drop_change(booking)
        if booking.cancellation_is(CancellationStatus.QUOTED):
            endings.drop_cancellation(booking)
    if not has_problems or booking.change or booking.cancellation or _is_in_doubt(booking):
        return False
    begin(booking)
    return True


@as_company()
def begin(booking: Booking, *, is_asked_for: bool = False) -> None:
    endings.drop_change(booking)
    endings.drop_cancellation(booking)
    assert booking.quote is not None
    troubles = troubles_of(booking)
    problems = [problem for trouble in troubles for problem in trouble.problems]
    booking.choices = Choices(answers=booking.choices.answers)
    booking.change = booking.changes.create(
        request=booking.request,
        travelers=[trouble.traveler for trouble in troubles],
        quote_before=booking.quote,
        needed_by=min(trouble.needed_by for trouble in troubles),
        rescue=Rescue(
            fingerprint=_fingerprint(booking),
            is_stranded=_is_caused_by_a_supplier(booking),
            reason=problems[0].text,
            is_asked_for=is_asked_for,
        ),
    )
    booking.busy = True
    summary = "Looking for ways to put the trip right"
    audit(booking, "change.requested", summary, to=[problem.code for problem in problems])


def tell_remedies(booking: Booking) -> None:
    say(booking, "remedies", summary=TripSummary(booking))


def troubles_of(booking: Booking) -> list[Trouble]:
    summary, now = TripSummary(booking), timezone.now()
    return [
        Trouble(person.pk, summary.timeline_of(person), problems, booking.request.appointment, now)
        for person in booking.party
        if (problems := summary.problems_of(person))
    ]


def news_is_held_until(booking: Booking) -> datetime | None:
    change = booking.change
    if not (change and change.rescue and change.status == ChangeStatus.SEARCHING):
        return None
    until = change.created_at + NEWS_PATIENCE
    return until if until > timezone.now() else None


def next_look(booking: Booking) -> datetime | None:
    """When the problems or their remedies may have changed with no word from a supplier."""
    if not booking.has_problems:
        return None
    now = timezone.now()
    remedies = (option.remedy for option in booking.shown_options())
    deadlines = (remedy.good_until for remedy in remedies if remedy and not remedy.has_lapsed)
    return min([now + LOOK_AGAIN, *filter(None, deadlines)])


def _withdraw_lapsed(booking: Booking, rescue: Rescue) -> bool:
    """Return whether so few remedies are left that it is time to search again."""
    options = booking.shown_options() if booking.change_is(ChangeStatus.OFFERED) else []
    lapsed = [option.pk for option in options if option.remedy and option.remedy.has_lapsed]
    if not lapsed:
        return False
    Option.objects.filter(pk__in=lapsed).delete()
    left = len(options) - len(lapsed)
    earlier = booking.changes.order_by("-pk")[:MAX_SEARCHES_UNASKED]
    answered = [change.rescue.fingerprint for change in earlier if change.rescue]
    if answered.count(rescue.fingerprint) < MAX_SEARCHES_UNASKED:
        return left < ENOUGH_REMEDIES
    if not left:
        stranded.call_the_desk(booking)
    return False


def _fingerprint(booking: Booking) -> str:
    """Changes with any record of the travelers in trouble, and as a night without a bed passes."""
    with as_company():
        problems = TripSummary(booking).problems
    people = {problem.part.traveler_id for problem in problems}
    theirs = (part for part in booking.all_reservations() if part.traveler_id in people)
    records = [
        (part.pk, part.news, part.record and part.record.segment_statuses) for part in theirs
    ]
    return hashlib.sha256(
        repr([[problem.text for problem in problems], records]).encode()
    ).hexdigest()


def _is_caused_by_a_supplier(booking: Booking) -> bool:
    """As opposed to a change that the traveler made, such as flying home a day later."""
    summary = TripSummary(booking)
    for problem in summary.problems:
        assert problem.part.traveler is not None
        timeline = summary.timeline_of(problem.part.traveler)
        if any(journey.lost or journey.flights != journey.agreed for journey in timeline.journeys):
            return True
        if not all(room.is_secured for room in timeline.rooms):
            return True
    return False


def _is_in_doubt(booking: Booking) -> bool:
    return any(part.is_in_doubt for part in booking.all_reservations())
