"""Erases a person from every table, at once or as soon as nothing stands in the way."""

import logging

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import models, transaction
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from bookings.core.erased import NO_DOMAIN
from bookings.core.errors import ConflictError
from bookings.engine.unit_of_work import locked
from bookings.models import Booking, Erasure
from bookings.privacy import obstacles, storage, trail
from bookings.privacy.mentions import Mentions, admin_log_about
from bookings.privacy.trips import NO_NAME, erase_trip, remove_from_party
from travelagent.accounts.models import User

logger = logging.getLogger(__name__)

TRAVELER_ERASED = "the traveler was erased"
MENTION_ERASED = "they named a person who was erased"


def request_erasure(person: User, *, by: User | None) -> Erasure:
    """The result's `completed_at` is set if it was done. If not, `waiting_for` says why."""
    if person.email.endswith(f"@{NO_DOMAIN}"):
        raise ConflictError("already_erased", _("This person has already been erased."))
    with transaction.atomic():
        erasure, is_new = Erasure.objects.get_or_create(
            person=person, defaults={"requested_by": by}
        )
        if is_new:
            trail.log("erasure.requested", "erasure was requested", person_id=person.pk, actor=by)
    _attempt(erasure.pk)
    storage.compact_after_commit()
    erasure.refresh_from_db()
    return erasure


@transaction.atomic
def withdraw(erasure: Erasure, *, by: User) -> None:
    if Erasure.objects.filter(pk=erasure.pk, completed_at=None).delete()[0]:
        summary = "the request for erasure was withdrawn"
        trail.log("erasure.withdrawn", summary, person_id=erasure.person_id, actor=by)


def resume_erasures() -> None:
    for pk in Erasure.objects.filter(completed_at=None).values_list("pk", flat=True):
        try:
            _attempt(pk)
        except Exception:
            logger.exception("Erasure %s failed, and will be tried again.", pk)
    # A request that was already signed in can open a booking just as its traveler is erased.
    late = Booking.objects.filter(traveler__erasure__completed_at__isnull=False)
    for booking_id in late.values_list("pk", flat=True):
        with locked(booking_id) as booking:
            if not obstacles.why_live(booking):
                Erasure.objects.filter(person=booking.traveler).update(compacted=False)
                erase_trip(booking, reason=TRAVELER_ERASED)
    storage.compact_after_commit()


@transaction.atomic
def _attempt(erasure_id: int) -> None:
    """All or nothing. As everywhere, bookings are locked before chains."""
    pending = Erasure.objects.select_for_update().filter(pk=erasure_id, completed_at=None)
    if (erasure := pending.first()) is None:
        return
    person, actor = erasure.person, erasure.requested_by
    bookings = Booking.objects.select_for_update(no_key=True).order_by("pk")
    theirs = list(bookings.filter(Q(traveler=person) | Q(pk__in=person.shared_bookings.all())))
    own = [booking for booking in theirs if len(booking.party) == 1]
    reasons = obstacles.why_held(theirs, person) + obstacles.why_needed(person)
    reasons += filter(None, map(obstacles.why_live, theirs))
    if not reasons:
        # This reads every event, so it waits until the cheap checks have passed.
        mentions = Mentions(person, own)
        others = list(bookings.filter(pk__in=mentions.booking_ids))
        reasons = obstacles.why_held(others)
    erasure.waiting_for = "\n".join(reasons)
    if not reasons:
        for booking in own:
            erase_trip(booking, reason=TRAVELER_ERASED, actor=actor)
        for booking in others:
            if person in booking.party:
                remove_from_party(booking, person)
        mentions.erase(others, reason=MENTION_ERASED, actor=actor)
        # As `locked` would: open pages, and workers that hold one of these, must read it again.
        changed = [booking.pk for booking in (*own, *others)]
        Booking.objects.filter(pk__in=changed).update(version=F("version") + 1)
        _erase_account(person)
        # Nobody else can keep their guests' details right, or has a use for them.
        for guest in person.guests.all():
            Erasure.objects.get_or_create(person=guest, defaults={"requested_by": actor})
        erasure.completed_at = timezone.now()
        trail.log("erasure.completed", "their data was erased", person_id=person.pk, actor=actor)
    erasure.save(update_fields=["waiting_for", "completed_at"])


def _erase_account(person: User) -> None:
    """Blank the user's row. It stays because approvals, Cases and policy versions refer to it."""
    admin_log_about(User.objects.filter(pk=person.pk)).delete()
    _sign_out(person)
    _delete_related(person)
    # A new instance, so that a field that is added to User is emptied without being listed here.
    blank = User(pk=person.pk, email=f"person-{person.pk}@{NO_DOMAIN}", is_active=False, **NO_NAME)
    blank.set_unusable_password()
    blank.save(force_update=True)


def _sign_out(person: User) -> None:
    sessions = Session.objects.iterator()
    theirs = [row.pk for row in sessions if row.get_decoded().get(SESSION_KEY) == str(person.pk)]
    Session.objects.filter(pk__in=theirs).delete()


def _delete_related(person: User) -> None:
    """Apply each relation's `on_delete`, as if the user were deleted: tokens, roles, the log."""
    for relation in User._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ManyToOneRel):
            name = relation.field.name
            rows = relation.field.model._base_manager.filter(**{name: person})
            if relation.on_delete is models.CASCADE:
                if not relation.field.model._meta.auto_created:
                    admin_log_about(rows).delete()
                rows.delete()
            elif relation.on_delete is models.SET_NULL:
                rows.update(**{name: None})
