"""Changes to travel profiles, arrangers and guests. Their audit events name people by id only."""

from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import ProtectedError
from django.utils.translation import gettext as _

from audit.log import record
from bookings.core.errors import ConflictError, InvalidInputError
from bookings.providers import gateway, registry
from travelagent.accounts import guests
from travelagent.accounts.hooks import PEOPLE_CHAIN
from travelagent.accounts.models import User
from travelagent.domain.names import TicketName, UnticketableNameError

MAX_ARRANGERS = 10


@transaction.atomic
def update_profile(person: User, edited: User, *, by: User) -> None:
    """Write only where the copy differs, so that what others changed meanwhile stays."""
    names = (field.attname for field in User._meta.concrete_fields)
    if changed := [name for name in names if getattr(edited, name) != getattr(person, name)]:
        edited.save(update_fields=changed)
        _log("profile.changed", person, f"changed {', '.join(changed)}", by=by, fields=changed)


@transaction.atomic
def name_arranger(person: User, email: str) -> User:
    arranger = User.objects.filter(email__iexact=email, is_active=True).first()
    if arranger is None:
        raise InvalidInputError("unknown_person", _("Nobody here signs in with that address."))
    if arranger == person:
        raise InvalidInputError("own_arranger", _("You can already book for yourself."))
    named = _locked(person).arrangers.all()
    if arranger in named:
        return arranger
    if len(named) >= MAX_ARRANGERS:
        message = _("You can name up to %(limit)d arrangers. Remove one first.")
        raise ConflictError("too_many_arrangers", message % {"limit": MAX_ARRANGERS})
    person.arrangers.add(arranger)
    summary = f"named person {arranger.pk} as an arranger"
    _log("arranger.named", person, summary, by=person, arranger=arranger.pk)
    return arranger


@transaction.atomic
def remove_arranger(person: User, arranger: User) -> None:
    if _locked(person).arrangers.contains(arranger):
        person.arrangers.remove(arranger)
        summary = f"removed person {arranger.pk} as an arranger"
        _log("arranger.removed", person, summary, by=person, arranger=arranger.pk)


@transaction.atomic
def add_guest(guest: User, *, by: User) -> None:
    """`guest` comes from `guests.new_guest`."""
    try:
        guests.save_new_guest(guest)
    except guests.TooManyGuestsError:
        message = _("You can have up to %(limit)d guests. Remove one first.")
        raise ConflictError("too_many_guests", message % {"limit": guests.MAX_GUESTS}) from None
    _log("guest.added", guest, f"added as a guest of person {guest.host_id}", by=by)


@transaction.atomic
def remove_guest(guest: User, *, by: User) -> None:
    """A guest's trips are the company's records, which a host may not erase."""
    message = _("This guest is on the company’s records, so only a privacy officer can erase them.")
    if guest.legal_holds.exists() or guest.shared_bookings.exists():
        raise ConflictError("guest_on_record", message)
    try:
        User.objects.filter(pk=guest.pk).delete()
    except ProtectedError:
        raise ConflictError("guest_on_record", message) from None
    _log("guest.removed", guest, f"removed as a guest of person {guest.host_id}", by=by)


def suppliers_refusing(name: TicketName) -> dict[str, str]:
    """The switched-on suppliers whose limits the name does not fit, each with its limit."""
    refusals = {}
    for supplier in registry.in_use():
        entry = registry.SUPPLIERS[supplier]
        if entry.missing_settings and not settings.SANDBOX_URL:
            continue
        try:
            gateway.supplier(supplier).capabilities.names.require_fit(name)
        except UnticketableNameError as error:
            refusals[entry.label] = str(error)
    return refusals


def _locked(person: User) -> User:
    return User.objects.select_for_update(no_key=True).get(pk=person.pk)


def _log(event: str, person: User, summary: str, *, by: User, **facts: Any) -> None:
    payload = {"summary": f"Person {person.pk}: {summary}", "person": person.pk, **facts}
    record(PEOPLE_CHAIN, event, payload, actor=by)
