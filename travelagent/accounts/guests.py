"""Guests: people who travel at the company's expense and have no account, such as candidates."""

from uuid import uuid4

from django.db import transaction

from travelagent.accounts.models import TravelerGroup, User

GUEST_GROUP = "Guests"
GUEST_DOMAIN = "guests.invalid"
MAX_GUESTS = 100


class TooManyGuestsError(Exception):
    pass


def new_guest(host: User, **details: object) -> User:
    """An unsaved guest. `email` is random, so that it cannot collide with a real account's."""
    guest = User(host=host, email=f"{uuid4().hex}@{GUEST_DOMAIN}", is_active=False, **details)
    guest.set_unusable_password()
    return guest


@transaction.atomic
def save_new_guest(guest: User) -> User:
    # The host's row is locked so that two requests cannot exceed MAX_GUESTS together.
    host = User.objects.select_for_update(no_key=True).get(pk=guest.host_id or 0)
    if host.guests.count() >= MAX_GUESTS:
        raise TooManyGuestsError
    guest.save(force_insert=True)
    guest.traveler_groups.add(TravelerGroup.objects.get_or_create(name=GUEST_GROUP)[0])
    return guest
