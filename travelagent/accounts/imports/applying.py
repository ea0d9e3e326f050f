"""Applies an import in one transaction."""

from collections.abc import Sequence

from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from travelagent.accounts import hooks, invitations, leaving
from travelagent.accounts.errors import AccountError
from travelagent.accounts.imports.planning import PersonUpdate, Plan, plan_import
from travelagent.accounts.imports.reading import PeopleFile
from travelagent.accounts.models import TravelerGroup, User


@transaction.atomic
def import_people(
    file: PeopleFile, *, by: User | None, invite: bool, previewed: str | None = None
) -> Plan:
    """Raises UnreadableFileError for a bad file, and AccountError if people changed meanwhile."""
    # Lock everyone, or two imports could each add half of a circle of managers.
    list(User.objects.select_for_update(no_key=True).order_by("pk").values_list("pk"))
    plan = plan_import(file, by=by)
    changed_meanwhile = AccountError(
        _("People have changed in the meantime. Nothing was imported.")
    )
    if previewed not in (None, plan.digest):
        raise changed_meanwhile
    if not plan.changes:
        return plan
    try:
        TravelerGroup.objects.bulk_create(TravelerGroup(name=group) for group in plan.new_groups)
        added = [person.pk for person in User.objects.bulk_create(map(_newcomer, plan.joiners))]
    except IntegrityError:
        raise changed_meanwhile from None
    ids = {email.lower(): pk for email, pk in User.objects.values_list("email", "pk")}
    _update(plan.changes, ids)
    _regroup([change for change in plan.changes if change.entry.groups is not None], ids)
    # Deactivation comes first, because it locks bookings, which precede audit chains in lock order.
    leaving.deactivate(plan.leavers, by=by)
    leaving.reactivate(plan.returners, by=by)
    changed = [change.person.pk for change in plan.changes if change.person]
    summary = f"People imported: {len(added)} new, {len(changed)} changed"
    hooks.audit("people.imported", summary, actor=by, added=added, changed=changed)
    if invite:
        invitations.invite(
            User.objects.filter(pk__in=added + [person.pk for person in plan.returners]), by=by
        )
    return plan


def _newcomer(change: PersonUpdate) -> User:
    return User(email=change.entry.email, password=make_password(None), **change.entry.details)


def _update(changes: Sequence[PersonUpdate], ids: dict[str, int]) -> None:
    """Only the fields that differ are written, and the address is never one of them."""
    for change in changes:
        entry = change.entry
        values: dict[str, object] = dict(entry.details) if change.person else {}
        if entry.manager is not None:
            values["manager"] = ids.get(entry.manager)
        if values:
            User.objects.filter(pk=ids[entry.email]).update(**values)


def _regroup(changes: Sequence[PersonUpdate], ids: dict[str, int]) -> None:
    membership = User.traveler_groups.through
    groups = dict(TravelerGroup.objects.values_list("name", "pk"))
    membership.objects.filter(user__in=[ids[change.entry.email] for change in changes]).delete()
    membership.objects.bulk_create(
        membership(user_id=ids[change.entry.email], travelergroup_id=groups[name])
        for change in changes
        for name in change.entry.groups or ()
    )
