"""A form that has been open for a while never undoes what was saved in the meantime."""

from datetime import date

import pytest
from django.contrib.auth.models import Group

from tests.accounts.office import PEOPLE, Admin, Office
from tests.web.pages import Page, Visitor
from travelagent.accounts.models import User
from travelagent.accounts.roles import Role
from travelagent.domain.people import Documents, Loyalty, Passport

DETAILS = {"first_name": "Old", "last_name": "Name", "gender": "f", "phone": "+13125550100"}
DOCUMENTS = Documents(
    passport=Passport(number="X81726354", country="NO", expires_on=date(2041, 5, 6)),
    known_traveler_number="TT55K4Q21",
    loyalty=(Loyalty(airline="UA", number="ZQ9081726"),),
)
RENEWED = {
    "passport_number": "R11122233",
    "passport_country": "SE",
    "passport_expires_on": "2045-01-02",
}


@pytest.fixture
def office(db):
    office = Office()
    office.traveler.documents = DOCUMENTS
    office.traveler.save()
    User.objects.filter(pk=office.traveler.pk).update(born_on=date(1985, 4, 12), **DETAILS)
    office.traveler.arrangers.add(office.superuser)
    return office


def tab(user, url):
    visitor = Visitor(user)
    visitor.open(url)
    return visitor


@pytest.fixture
def own(office):
    return tab(office.traveler, "/profile/")


@pytest.fixture
def stale(office):
    return tab(office.superuser, f"/profile/{office.traveler.pk}/")


def stored(email="traveler@example.com"):
    return User.objects.get(email=email)


def test_an_open_tab_saves_its_own_edit_and_keeps_the_newer_name_and_birth_date(own, stale):
    own.press("Save", last_name="Married", born_on="1985-12-04", locale="en-GB")
    page = stale.press("Save", phone="+1 312 555 0199")

    now = stored()
    assert (now.last_name, now.born_on, now.locale) == ("Married", date(1985, 12, 4), "en-GB")
    assert now.phone == "+13125550199"
    assert "kept as it is now: Family name, Date of birth, Dates and money" in page.text


@pytest.mark.long
def test_a_field_that_both_changed_is_asked_about_and_nothing_typed_is_lost(own, stale):
    own.press("Save", first_name="Newer", last_name="Married")
    page = stale.press("Save", last_name="Typed", phone="+13125550199", **RENEWED)

    assert "was changed to “Married”" in page.text
    assert (stored().last_name, stored().documents) == ("Married", DOCUMENTS)
    assert "R11122233" not in page.response.text
    assert "••••233, is kept" in page.text

    own.press("Save", last_name="Again")
    assert "was changed to “Again”" in stale.press("Save").text
    stale.press("Save")
    now = stored()
    assert (now.first_name, now.last_name, now.phone) == ("Newer", "Typed", "+13125550199")
    assert now.documents.passport.number == "R11122233"


@pytest.mark.long
def test_a_refused_page_still_keeps_the_newer_values(own, stale):
    own.press("Save", last_name="Married")
    assert stale.press("Save", phone="soon").status == 400
    own.press("Save", born_on="1985-12-04")
    stale.press("Save", phone="+13125550199")

    assert (stored().last_name, stored().born_on) == ("Married", date(1985, 12, 4))


def test_the_same_edit_twice_is_no_conflict(own, stale):
    own.press("Save", last_name="Married", **RENEWED)

    assert "The profile is saved" in stale.press("Save", last_name="Married", **RENEWED).text


@pytest.mark.parametrize("change", [RENEWED, {"remove": "passport"}])
def test_an_old_country_and_expiry_do_not_come_back(own, stale, change):
    own.press("Save", **change)
    newer = stored().documents
    page = stale.press("Save", phone="+13125550199")

    assert (page.status, stored().documents) == (200, newer)
    assert newer != DOCUMENTS


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        (RENEWED, {"remove": "passport"}),
        (RENEWED, {"passport_number": "Y99988877"}),
        ({"passport_number": "R11122233"}, {"passport_expires_on": "2042-01-01"}),
        ({"known_traveler_number": "TT1111111"}, {"known_traveler_number": "TT2222222"}),
        ({"loyalty_airline": "UA", "loyalty_number": "NEW12345"}, {"remove": "UA"}),
        (
            {"loyalty_airline": "DL", "loyalty_number": "11112222"},
            {"loyalty_airline": "DL", "loyalty_number": "33334444"},
        ),
    ],
)
@pytest.mark.long
def test_a_newer_document_is_replaced_or_removed_only_at_a_second_save(own, stale, theirs, ours):
    own.press("Save", **theirs)
    newer = stored().documents

    assert "since this page was opened" in stale.press("Save", **ours).text
    assert stored().documents == newer
    assert "The profile is saved" in stale.press("Save").text
    assert stored().documents != newer


def test_damaged_hidden_fields_overwrite_nothing(own, stale):
    own.press("Save", last_name="Married")
    page = stale.press("Save", shown="damaged", pending_numbers="damaged é")

    assert ("“Married”" in page.text, "Type them again" in page.text) == (True, True)
    assert stored().last_name == "Married"


def test_a_guests_profile_is_guarded_too(office):
    guest = office.guest()
    User.objects.filter(pk=guest.pk).update(born_on=date(1990, 1, 1), **DETAILS)
    first, second = (tab(office.traveler, f"/profile/{guest.pk}/") for _ in range(2))
    first.press("Save", contact_email="newer@example.org")
    second.press("Save", first_name="Typed")

    now = stored(guest.email)
    assert (now.contact_email, now.first_name) == ("newer@example.org", "Typed")


class AdminTab:
    def __init__(self, user, person):
        self.admin, self.url = Admin(user), f"{PEOPLE}{person.pk}/change/"
        self.response = self.admin.client.get(self.url)

    def save(self, **entered):
        page = AdminPage(self.response)
        form = page.one("form", id="user_form")
        for element in page.elements:
            element.attrs.setdefault("name", "")
        told = self.admin.post(self.url, page.values(form) | entered)
        self.response = self.admin.response
        return told


class AdminPage(Page):
    def handle_endtag(self, tag):
        """The admin's theme leaves some elements open."""
        if any(element.tag == tag for element in self._open):
            while self._open.pop().tag != tag:
                pass


def test_the_admins_form_keeps_newer_details_arrangers_roles_and_a_deactivation(office, own):
    office.traveler.groups.add(Group.objects.get(name=Role.COMPLIANCE))
    stale = AdminTab(office.superuser, office.traveler)
    own.press("Save", last_name="Married", born_on="1985-12-04")
    AdminTab(office.superuser, office.traveler).save(groups=[])
    Admin(office.superuser).act("deactivate", office.traveler)

    assert "kept as it is now" in stale.save(home_airport="SFO")
    now = stored()
    assert (now.last_name, now.born_on, now.home_airport) == ("Married", date(1985, 12, 4), "SFO")
    assert (now.is_active, now.groups.count(), now.arrangers.count()) == (False, 0, 0)


def test_the_admins_form_asks_about_a_field_that_both_changed(office, own):
    stale = AdminTab(office.travel_manager, office.traveler)
    own.press("Save", first_name="Newer", last_name="Married")
    AdminTab(office.superuser, office.traveler).save(manager=office.superuser.pk)

    told = stale.save(last_name="Typed", manager=office.travel_manager.pk, home_airport="SFO")
    assert ("“Married”" in told, "“root@example.com”" in told) == (True, True)
    assert (stored().last_name, stored().home_airport) == ("Married", "")

    stale.save()
    now = stored()
    assert (now.first_name, now.last_name, now.home_airport) == ("Newer", "Typed", "SFO")
    assert (now.manager, now.is_active) == (office.travel_manager, True)
