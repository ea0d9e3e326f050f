"""Invitations: an e-mail whose link works once, until it expires."""

import secrets
from collections.abc import Collection
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_variables

from travelagent.accounts import hooks
from travelagent.accounts.models import Invitation, User
from travelagent.accounts.models.tokens import digest_of


@transaction.atomic
@sensitive_variables()
def invite(people: QuerySet[User], *, by: User | None) -> list[User]:
    """Return those invited: not guests, the deactivated or anyone who can reset a password."""
    active = User.objects.filter(pk__in=people.values("pk"), is_active=True, host=None)
    invited = [
        person
        for person in active.select_for_update(no_key=True).order_by("pk")
        if person.sso_subject or not (settings.PASSWORD_SIGN_IN and person.has_usable_password())
    ]
    if not invited:
        return []
    withdraw(invited)
    expires_at = timezone.now() + timedelta(days=settings.INVITATION_DAYS)
    keys = {person: secrets.token_urlsafe(32) for person in invited}
    Invitation.objects.bulk_create(
        Invitation(person=person, digest=digest_of(key), expires_at=expires_at)
        for person, key in keys.items()
    )
    context = {"company_name": settings.COMPANY_NAME, "days": settings.INVITATION_DAYS}
    body = render_to_string("account/email/invitation.txt", context).strip()
    for person, key in keys.items():
        hooks.queue_mail(
            to=person.email,
            subject=_("Book your travel for %(company_name)s") % context,
            body=body,
            link=reverse("invitation", args=[key]),
            link_label=_("Accept the invitation"),
        )
    ids = [person.pk for person in invited]
    hooks.audit("people.invited", f"People invited: {len(ids)}", actor=by, people=ids)
    return invited


def find(key: str) -> Invitation | None:
    live = Invitation.objects.filter(expires_at__gt=timezone.now(), person__is_active=True)
    return live.select_related("person").filter(digest=digest_of(key)).first()


@transaction.atomic
@sensitive_variables()
def accept(invitation: Invitation, *, password: str) -> bool:
    """Sets the password. Returns False if the invitation was used or withdrawn meanwhile."""
    person = invitation.person
    # Lock the person before the invitation, in the same order as a deactivation.
    User.objects.select_for_update(no_key=True).get(pk=person.pk)
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        return False
    person.set_password(password)
    person.save(update_fields=["password"])
    summary = f"Person {person.pk} chose a password"
    hooks.audit("invitation.accepted", summary, actor=person, person=person.pk)
    return True


def withdraw(people: Collection[User]) -> None:
    """Deletes these people's invitations, and cancels those e-mails that are still unsent."""
    if Invitation.objects.filter(person__in=people).delete()[0]:
        hooks.invitations_withdrawn.send(User, addresses=[person.email for person in people])
