"""Deactivation, which ends all of a person's access at once and leaves their trips alone."""

from collections.abc import Collection

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models import Count, Q
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from travelagent.accounts import hooks, invitations
from travelagent.accounts.errors import AccountError
from travelagent.accounts.hooks import LooseEnd
from travelagent.accounts.models import ApiToken, User
from travelagent.accounts.staff import out_of_reach_of


def check_may_deactivate(people: Collection[User], *, by: User | None) -> None:
    if by in people:
        raise AccountError(_("You cannot deactivate yourself."))
    if out_of_reach_of(by).filter(pk__in=[person.pk for person in people]).exists():
        raise AccountError(_("Only a superuser can deactivate a member of staff."))


@transaction.atomic
def deactivate(people: Collection[User], *, by: User | None) -> list[User]:
    """Deactivates people, and returns those who were active until now."""
    check_may_deactivate(people, by=by)
    active = User.objects.filter(pk__in=[person.pk for person in people], is_active=True)
    leavers = list(active.select_for_update(no_key=True).order_by("pk"))
    if not leavers:
        return []
    ids = [leaver.pk for leaver in leavers]
    # Sessions, half-finished sign-ins and reset links are all signed with the password's hash.
    # A new, unusable one ends them for good, whereas is_active alone would only suspend them.
    User.objects.filter(pk__in=ids).update(is_active=False, password=make_password(None))
    ApiToken.objects.filter(user__in=ids).delete()
    invitations.withdraw(leavers)
    User.arrangers.through.objects.filter(Q(from_user__in=ids) | Q(to_user__in=ids)).delete()
    hooks.people_deactivated.send(User, people=leavers)
    hooks.audit("people.deactivated", f"People deactivated: {len(ids)}", actor=by, people=ids)
    return leavers


@transaction.atomic
def reactivate(people: Collection[User], *, by: User | None) -> None:
    if ids := [person.pk for person in people]:
        User.objects.filter(pk__in=ids).update(is_active=True)
        hooks.audit("people.reactivated", f"People reactivated: {len(ids)}", actor=by, people=ids)


def loose_ends(people: Collection[User], *, reassigned: Collection[User] = ()) -> list[LooseEnd]:
    """What needs attention when these people leave. `reassigned` are getting a new manager."""
    if not people:
        return []
    ends = [*hooks.loose_ends(people), *_reports(people, set(reassigned)), *_guests(people)]
    return sorted(ends, key=lambda end: end.person.email)


def _reports(people: Collection[User], reassigned: set[User]) -> list[LooseEnd]:
    leavers = {person.pk: person for person in people}
    reports = User.objects.filter(manager__in=leavers, is_active=True).order_by("email")
    text = _("%(report)s reports to them, and needs a new manager.")
    return [
        LooseEnd(leavers[report.manager_id], text % {"report": report})
        for report in reports
        if report.manager_id and report.pk not in leavers and report not in reassigned
    ]


def _guests(people: Collection[User]) -> list[LooseEnd]:
    hosts = User.objects.filter(pk__in=[person.pk for person in people]).annotate(
        count=Count("guests")
    )
    return [
        LooseEnd(
            host,
            ngettext("They host %(count)d guest.", "They host %(count)d guests.", host.count)
            % {"count": host.count},
        )
        for host in hosts.filter(count__gt=0)
    ]
