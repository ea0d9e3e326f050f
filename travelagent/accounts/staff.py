"""Who counts as staff. A role or a permission works on pages and the API without the Staff box."""

from django.db.models import Q, QuerySet

from travelagent.accounts.models import User


def staff() -> QuerySet[User]:
    """All staff, including deactivated ones, who would regain their powers if reactivated."""
    powers = (
        Q(is_staff=True)
        | Q(is_superuser=True)
        | Q(pk__in=User.groups.through.objects.values("user"))
        | Q(pk__in=User.user_permissions.through.objects.values("user"))
    )
    return User.objects.filter(powers)


def out_of_reach_of(actor: User | None) -> QuerySet[User]:
    """The people whom `actor` may not edit: all staff, unless `actor` is a superuser.

    Whoever can set a staff member's password or address can take their role. No actor means the
    command line, which has full access to the database anyway.
    """
    return User.objects.none() if actor is None or actor.is_superuser else staff()
