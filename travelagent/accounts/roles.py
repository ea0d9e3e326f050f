"""The staff roles. Everyone is a traveler, and approves for those who report to them."""

from enum import StrEnum
from typing import Any

from django.apps import AppConfig
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.db.models import Q


class Role(StrEnum):
    TRAVEL_MANAGER = "Travel managers"
    COMPLIANCE = "Compliance officers"
    PRIVACY = "Privacy officers"


_READ = Q(codename__startswith="view_")
_POLICY = Q(content_type__app_label="policy")
_BOOKINGS = Q(content_type__app_label="bookings")
_PRIVACY = _BOOKINGS & Q(content_type__model__in=["erasure", "legalhold"])
_AUDIT = Q(content_type__app_label="audit")
_PEOPLE = Q(content_type__app_label="accounts", content_type__model__in=["user", "travelergroup"])

PERMISSIONS = {
    Role.TRAVEL_MANAGER: _POLICY | (_BOOKINGS & ~_PRIVACY) | (_PEOPLE & ~Q(codename="delete_user")),
    Role.COMPLIANCE: _READ & (_POLICY | _BOOKINGS | _AUDIT),
    Role.PRIVACY: _PRIVACY | (_READ & _PEOPLE),
}


def grant_permissions(app_config: AppConfig, using: str, **kwargs: Any) -> None:
    if app_config.label not in ("accounts", "audit", "bookings", "policy"):
        return
    create_permissions(app_config, using=using, verbosity=0)
    for role, granted in PERMISSIONS.items():
        group, _ = Group.objects.using(using).get_or_create(name=role)
        group.permissions.add(*Permission.objects.using(using).filter(granted))
