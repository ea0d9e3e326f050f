from datetime import date

import pytest
from allauth.account.models import EmailAddress
from django.contrib.admin.models import CHANGE, LogEntry
from django.test import Client

from travelagent.accounts.models import ApiToken, User


@pytest.fixture
def world(small_world):
    return small_world


@pytest.fixture
def root(world):
    return User.objects.create_superuser("root@example.com")


@pytest.fixture
def single_out(world):
    """Give a role's account details that nothing else has, and rows in every table of accounts."""

    def single_out(role):
        person = world.people[role]
        person.first_name, person.last_name = "Tëstgiven", "O'Testfamily"
        person.email, person.phone = "singled.out@example.org", "+447700900123"
        person.born_on = date(1971, 11, 23)
        person.save()
        ApiToken.objects.issue(person, name="Tëstgiven's laptop")
        EmailAddress.objects.create(user=person, email="former.address@example.org")
        for rows in ([person], person.api_tokens.all(), person.emailaddress_set.all()):
            LogEntry.objects.log_actions(world.people["compliance"].pk, rows, CHANGE)
        Client().force_login(person)
        details = ["Tëstgiven", "Testfamily", "singled.out", "former.address", "7700900123"]
        return person, [*details, "1971-11-23"]

    return single_out
