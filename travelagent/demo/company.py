"""Creates the sample company."""

import hmac
from datetime import date

from django.conf import settings
from django.contrib.auth.models import Group
from django.db import transaction

from travelagent.accounts.models import ApiToken, User
from travelagent.accounts.roles import Role
from travelagent.demo.people import PEOPLE
from travelagent.startup import sample_company_loaded

STAFF = {"travel_manager": Role.TRAVEL_MANAGER, "compliance": Role.COMPLIANCE}
ARRANGED_FOR = ("traveler", "colleague")


def holds_real_people() -> bool:
    """Whether this is a company's own database, on which anyone could otherwise sign in."""
    return User.objects.exists() and not User.objects.filter(email=PEOPLE["traveler"].email)


@transaction.atomic
def load_sample_company() -> dict[str, User]:
    """What already exists is left as it is."""
    approver = _person("approver", manager=None)
    arranger = _person("arranger", manager=approver)
    people = {role: _person(role, manager=approver, arranger=arranger) for role in PEOPLE}
    sample_company_loaded.send(None)
    return people


def issue_tokens(people: dict[str, User]) -> dict[str, str]:
    """Derived from the demo's secret, so that they are the same after a restart."""
    secrets = {
        role: "ta_" + hmac.new(settings.SECRET_KEY.encode(), role.encode(), "sha256").hexdigest()
        for role in people
    }
    return {
        role: ApiToken.objects.issue(
            user, name="Demo", secret=secrets[role], staff_powers=role in STAFF
        )
        for role, user in people.items()
    }


def _person(role: str, *, manager: User | None, arranger: User | None = None) -> User:
    person = PEOPLE[role]
    if existing := User.objects.filter(email=person.email).first():
        return existing
    user = User.objects.create_user(
        person.email,
        first_name="Demo",
        last_name=person.label,
        born_on=date(1985, 4, 12),
        gender=User.Gender.FEMALE,
        phone="+13125550100",
        home_airport="ORD",
        locale="en-US",
        manager=manager,
        is_staff=role in STAFF,
    )
    if role in STAFF:
        user.groups.add(Group.objects.get(name=STAFF[role]))
    if arranger and role in ARRANGED_FOR:
        user.arrangers.add(arranger)
    return user
