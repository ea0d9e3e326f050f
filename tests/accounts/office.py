"""A company's people, without suppliers or a policy, and what they do in the admin."""

import re
from base64 import b32decode
from time import time

from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP
from django.contrib.auth.models import Group
from django.contrib.messages import get_messages
from django.core import mail
from django.test import Client

from audit.models import Event
from bookings.messaging import delivery
from tests.web.pages import Visitor
from travelagent.accounts.guests import new_guest, save_new_guest
from travelagent.accounts.models import User
from travelagent.accounts.roles import Role

PASSWORD = "a long passphrase"
PEOPLE = "/admin/accounts/user/"


class Office:
    def __init__(self):
        self.traveler = User.objects.create_user("traveler@example.com", PASSWORD)
        self.travel_manager = User.objects.create_user("desk@example.com", PASSWORD, is_staff=True)
        self.travel_manager.groups.add(Group.objects.get(name=Role.TRAVEL_MANAGER))
        self.superuser = User.objects.create_superuser("root@example.com", PASSWORD)

    def guest(self):
        guest = new_guest(self.traveler, last_name="Guest", contact_email="guest@example.org")
        return save_new_guest(guest)


class Admin:
    """Someone in the admin. Each call returns what they are told."""

    def __init__(self, user):
        self.client = Client()
        self.client.force_login(user)

    def post(self, url, values):
        self.client.cookies.pop("messages", None)
        self.response = response = self.client.post(url, values)
        if response.status_code == 302:
            return " ".join(map(str, get_messages(response.wsgi_request)))
        return response.text

    def act(self, action, *people, confirmed=True):
        values = {"action": action, "_selected_action": [person.pk for person in people]}
        return self.post(PEOPLE, values | ({"confirmed": "yes"} if confirmed else {}))

    def edit(self, person, **values):
        """A person with no other details."""
        values = {"email": person.email, "is_active": person.is_active} | values
        return self.post(f"{PEOPLE}{person.pk}/change/", values)


def sign_in(email, password=PASSWORD, *, heading="/profile/"):
    visitor = Visitor()
    visitor.open("/accounts/login/", next=heading)
    visitor.press("Sign in", login=email, password=password)
    return visitor


def is_signed_in(visitor):
    return visitor.client.get("/accounts/tokens/").status_code == 200


def code_of(key):
    """What an authenticator app shows."""
    return TOTP(b32decode(key), 6, SHA1(), 30).generate(time()).decode()


def last_link():
    delivery.deliver_due()
    return re.search(r"http://127.0.0.1:8000(\S+)", mail.outbox[-1].body)[1]


def audited():
    return list(Event.objects.filter(chain="people").values_list("type", flat=True))
