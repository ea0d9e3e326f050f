from datetime import timedelta
from unittest import mock

import pytest
import time_machine
from django.core import mail
from django.utils import timezone

from bookings.messaging import delivery, invitation_mail
from bookings.models import Notice
from tests.accounts.office import PASSWORD, PEOPLE, Admin, audited, is_signed_in, last_link, sign_in
from tests.web.pages import Visitor
from travelagent.accounts.models import Invitation, User

JOINER = "joiner@example.com"


@pytest.fixture
def admin(office):
    return Admin(office.travel_manager)


@pytest.fixture
def joiner(admin):
    told = admin.post(f"{PEOPLE}add/", {"email": "Joiner@Example.com", "invite": "on"})
    assert "1 invitation is queued" in told
    return User.objects.get(email=JOINER)


def works(link):
    return Visitor().open(link).status == 200


def test_someone_who_is_added_chooses_a_password_through_a_link_that_works_once(joiner):
    link, visitor, other_tab = last_link(), Visitor(), Visitor()
    visitor.open(link), other_tab.open(link)

    assert "too common" in visitor.press("Set the", password1="password", password2="password").text
    visitor.press("Set the", password1=PASSWORD, password2=PASSWORD)
    assert (visitor.path, is_signed_in(visitor)) == ("/profile/", True)

    late = other_tab.press(
        "Set the", password1="another passphrase", password2="another passphrase"
    )
    assert "no longer works" in late.text
    assert is_signed_in(sign_in(JOINER))
    assert audited() == ["people.invited", "invitation.accepted"]


def test_a_link_expires(joiner):
    link = last_link()

    with time_machine.travel(timezone.now() + timedelta(days=6, hours=23)) as clock:
        assert works(link)
        clock.shift(timedelta(hours=1))
        assert not works(link)


def test_a_link_dies_with_a_newer_one_a_new_address_or_a_deactivation(admin, joiner):
    first = last_link()
    admin.act("invite", joiner)
    second = last_link()
    assert (works(first), works(second)) == (False, True)

    admin.edit(joiner, email="corrected@example.com")
    assert not works(second)

    admin.act("invite", joiner)
    third = last_link()
    admin.act("deactivate", joiner)
    admin.edit(joiner, is_active=True)
    assert not works(third)


def test_an_invitation_that_is_withdrawn_in_time_is_never_sent(admin, joiner):
    admin.act("deactivate", joiner)
    delivery.deliver_due()

    assert mail.outbox == []


def test_once_it_is_sent_the_database_can_forget_the_link(joiner):
    invitation_mail.forget_sent_links()
    link = last_link()
    invitation_mail.forget_sent_links()

    assert link.split("/")[-2] not in str([*Notice.objects.values(), *Invitation.objects.values()])
    assert works(link)


def test_guests_leavers_staff_and_people_with_a_password_are_left_out(office, admin):
    leaver = User.objects.create_user("leaver@example.com", is_active=False)
    staff = User.objects.create_user("staff@example.com", is_staff=True)

    assert "Not invited: 4" in admin.act("invite", office.guest(), leaver, staff, office.traveler)
    assert not Notice.objects.exists()


def test_the_admin_is_told_until_the_mail_server_takes_it(admin, joiner):
    with mock.patch("django.core.mail.EmailMessage.send", side_effect=ConnectionRefusedError):
        delivery.deliver_due()
    assert f"has not taken 1 invitation ({JOINER})" in admin.client.get(PEOPLE).text

    with time_machine.travel(timezone.now() + timedelta(minutes=2)):
        assert works(last_link())
    assert invitation_mail.undelivered() == []
