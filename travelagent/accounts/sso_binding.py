"""Ties an account to one issuer and subject, so that its address cannot be inherited."""

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from travelagent.accounts import api_tokens, hooks
from travelagent.accounts.errors import AccountError
from travelagent.accounts.models import User


class BoundElsewhereError(AccountError):
    def __init__(self, address: str) -> None:
        text = _(
            "The account of %(address)s is bound to another identity at a sign-in service. "
            "If it is yours, ask an administrator to unbind it."
        )
        super().__init__(text % {"address": address})


def bound_to(issuer: str, subject: str) -> User | None:
    return User.objects.filter(sso_issuer=issuer, sso_subject=subject).first()


@transaction.atomic
def bind(person: User, *, issuer: str, subject: str) -> None:
    """Raises BoundElsewhereError if either side was bound to another in the meantime."""
    unbound = User.objects.filter(pk=person.pk, sso_subject="", is_active=True)
    try:
        is_new = unbound.update(sso_issuer=issuer, sso_subject=subject)
    except IntegrityError:
        raise BoundElsewhereError(person.email) from None
    if is_new:
        summary = f"Person {person.pk} was bound to an identity at {issuer}"
        hooks.audit("sso.bound", summary, actor=person, person=person.pk)
    elif bound_to(issuer, subject) != person:
        raise BoundElsewhereError(person.email)


@transaction.atomic
def unbind(people: QuerySet[User], *, by: User | None) -> int:
    """Returns how many were unbound. Ends the sessions and tokens that the old identity had."""
    ids = list(people.exclude(sso_subject="").order_by("pk").values_list("pk", flat=True))
    if not ids:
        return 0
    User.objects.filter(pk__in=ids).update(sso_issuer="", sso_subject="")
    owners = set(map(str, ids))
    sessions = [
        session.pk
        for session in Session.objects.iterator()
        if session.get_decoded().get(SESSION_KEY) in owners
    ]
    Session.objects.filter(pk__in=sessions).delete()
    api_tokens.revoke_all(ids, by=by, because="their single sign-on was unbound")
    summary = f"People unbound from single sign-on: {len(ids)}"
    hooks.audit("sso.unbound", summary, actor=by, people=ids)
    return len(ids)
