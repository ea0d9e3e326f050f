"""Passport, Known Traveler and loyalty numbers go to suppliers, and nowhere else."""

import json
import logging
from datetime import date
from io import StringIO

import pytest
from cryptography.fernet import Fernet
from django.core import checks
from django.core.management import CommandError, call_command
from django.test import Client
from django.views.debug import ExceptionReporter

from audit.export import export_chain
from audit.models import Chain
from audit.redaction import redact
from bookings.privacy.erasure import request_erasure
from bookings.services import profiles
from bookings.web.forms.documents import MAX_LOYALTY_NUMBERS
from tests.assistant.model_server import ModelServer
from tests.privacy.dump import tables_holding
from tests.web.pages import Visitor
from travelagent.accounts.encryption import DocumentKeyError
from travelagent.accounts.models import User
from travelagent.domain.people import Documents, Loyalty, Passport

NUMBERS = PASSPORT, KNOWN, LOYALTY = "X81726354", "TT55K4Q21", "ZQ9081726"
DOCUMENTS = Documents(
    passport=Passport(number=PASSPORT, country="NO", expires_on=date(2031, 5, 6)),
    known_traveler_number=KNOWN,
    loyalty=(Loyalty(airline="UA", number=LOYALTY),),
)
ENTERED = {
    "passport_number": "x817 26354",
    "passport_country": "NO",
    "passport_expires_on": "2031-05-06",
    "known_traveler_number": KNOWN,
    "loyalty_airline": "UA",
    "loyalty_number": LOYALTY,
}
OLD_KEY, NEW_KEY = (Fernet.generate_key().decode() for _ in range(2))


@pytest.fixture
def person(world):
    return world.people["traveler"]


def give(person, documents=DOCUMENTS):
    person.documents = documents
    person.save()


def stored(person):
    return User.objects.get(pk=person.pk).documents


def numbers_in(text):
    return [number for number in NUMBERS if number in text.replace(" ", "").upper()]


def test_numbers_are_shown_masked_and_survive_a_save_that_leaves_them_alone(person, traveler):
    traveler.open("/profile/")
    page = traveler.press("Save", **ENTERED)
    assert page.texts(class_="masked") == ["••••354", "••••Q21", "••••726"]
    assert not numbers_in(page.response.content.decode())

    traveler.press("Save", phone="+13125550111")
    assert stored(person) == DOCUMENTS
    assert User.objects.get(pk=person.pk).as_passenger().documents == DOCUMENTS


def test_each_document_is_replaced_or_removed_by_itself(person, traveler):
    give(person)
    traveler.open("/profile/")

    traveler.press("Save", passport_expires_on="2032-01-01", remove=["known_traveler"])
    assert stored(person).passport == DOCUMENTS.passport.replace(expires_on=date(2032, 1, 1))
    assert stored(person).known_traveler_number == ""

    traveler.press("Save", loyalty_airline="UA", loyalty_number="NEW12345", remove=["passport"])
    assert stored(person) == Documents(loyalty=(Loyalty(airline="UA", number="NEW12345"),))

    traveler.press("Save", remove=["UA"])
    assert User.objects.get(pk=person.pk).encrypted_documents == ""


def test_a_refused_page_does_not_echo_numbers_and_asks_for_them_again(person, traveler):
    traveler.open("/profile/")
    page = traveler.press("Save", **ENTERED, phone="555")

    assert not numbers_in(page.response.content.decode())
    assert page.text.count("Type this number again") == 3
    assert stored(person) == Documents()


@pytest.mark.long
def test_a_bad_document_is_explained_and_nothing_saved(person, traveler):
    for entered, complaint in [
        ({"passport_number": ""}, "needs its number"),
        ({"passport_expires_on": "2026-01-01"}, "has expired"),
        ({"known_traveler_number": "TT55/4Q21"}, "9 to 10 letters and digits"),
        ({"loyalty_airline": ""}, "Choose the airline"),
    ]:
        traveler.open("/profile/")
        page = traveler.press("Save", **ENTERED | entered, first_name="Changed")

        person.refresh_from_db()
        assert complaint in " ".join(page.texts(class_="errorlist"))
        assert (person.first_name, person.documents) == ("Demo", Documents())


def test_a_passport_that_has_since_expired_is_marked_and_blocks_no_other_change(person, traveler):
    give(person, Documents(passport=DOCUMENTS.passport.replace(expires_on=date(2027, 1, 1))))

    assert traveler.open("/profile/").one(class_="bad").text == "Expired"
    assert traveler.press("Save", phone="+13125550111").status == 200


def test_loyalty_numbers_have_a_limit(person, traveler):
    full = [Loyalty(airline=f"A{at}", number=LOYALTY) for at in range(MAX_LOYALTY_NUMBERS)]
    give(person, Documents(loyalty=full))
    traveler.open("/profile/")
    another = {"loyalty_airline": "UA", "loyalty_number": LOYALTY}

    assert "up to 10 loyalty numbers" in traveler.press("Save", **another).text
    traveler.press("Save", **another, remove=["A0"])
    assert stored(person).loyalty == (*full[1:], *DOCUMENTS.loyalty)


@pytest.mark.long
def test_after_a_booking_no_table_export_prompt_log_or_admin_page_has_a_number(
    world, person, traveler, settings, caplog
):
    caplog.set_level(logging.DEBUG)
    traveler.open("/profile/")
    traveler.press("Save", **ENTERED)
    person.refresh_from_db()
    with ModelServer() as model:
        settings.OPENAI_MODEL, settings.OPENAI_BASE_URL = "scripted", model.base_url
        trip = world.ask(f"ORD to SFO, 9 to 12 February. Passport {PASSPORT}, KTN {KNOWN}")
        assert trip.choose().confirm()["state"] == "confirmed"
    world.send_mail()

    chains = Chain.objects.values_list("name", flat=True)
    exports = [export_chain(name, by=world.people["compliance"]) for name in chains]
    own_data = traveler.client.get("/profile/data/").json()
    root = Visitor(User.objects.create_superuser("root@example.com"))
    admin = root.client.get(f"/admin/accounts/user/{person.pk}/change/").content.decode()

    assert person.documents == DOCUMENTS
    assert "Passport [removed]" in json.dumps(model.requests)
    assert own_data["documents"]["passport"]["number"] == "••••354"
    assert person.email in admin
    assert person.encrypted_documents not in admin
    assert tables_holding(*NUMBERS) == {}
    for place in (exports, own_data, model.requests, caplog.text, admin, person.as_passenger()):
        assert not numbers_in(repr(place))


def test_an_error_report_has_no_number(person, monkeypatch):
    monkeypatch.setattr(profiles, "record", lambda *args, **options: 1 / 0)
    client = Client(raise_request_exception=False)
    client.force_login(person)
    details = {name: getattr(person, name) for name in User.TICKET_FIELDS}

    response = client.post("/profile/", details | ENTERED)
    report = ExceptionReporter(response.wsgi_request, *response.exc_info).get_traceback_data()

    shown = [report["filtered_POST_items"], *(frame["vars"] for frame in report["frames"])]
    assert "passport_number" in repr(shown)
    assert not numbers_in(repr(shown))


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("KTN 981234567", "KTN [removed]"),
        ("known traveller number: tt55k4q21.", "known traveller number: [removed]."),
        ("Global Entry is 98 or so", "Global Entry is 98 or so"),
        ("TT55K4Q21", "[removed]"),
        ("passport no. 123 456 789, thanks", "passport no. [removed], thanks"),
        ("Passport:\nNSPK4L7R2", "Passport:\n[removed]"),
        ("X81726354 is my passport", "[removed] is my passport"),
        ("frequent flyer number ZQ9081726", "frequent flyer number [removed]"),
        ("I have PreCheck, budget 150000 yen", "I have PreCheck, budget 150000 yen"),
        ("I have a passport, book UA1234", "I have a passport, book UA1234"),
    ],
)
def test_a_number_typed_among_words_is_removed(typed, kept):
    assert redact(typed) == kept


def test_rotation_lets_the_old_key_go(world, person, settings):
    colleague = world.people["colleague"]
    give(colleague)
    settings.DOCUMENT_KEYS = [OLD_KEY]
    give(person)

    settings.DOCUMENT_KEYS = [NEW_KEY, OLD_KEY]
    call_command("rotate_document_key", stdout=StringIO())

    settings.DOCUMENT_KEYS, settings.SECRET_KEY = [NEW_KEY], "another"
    assert stored(person) == stored(colleague) == DOCUMENTS


def test_a_lost_key_is_named_and_destroys_nothing(world, person, settings):
    settings.DOCUMENT_KEYS = [OLD_KEY]
    give(person)
    settings.DOCUMENT_KEYS = [NEW_KEY]

    with pytest.raises(DocumentKeyError, match="No key in DOCUMENT_KEYS"):
        stored(person)
    with pytest.raises(CommandError, match=f"left as they were: {person.pk}"):
        call_command("rotate_document_key", stdout=StringIO())
    assert person.missing_details == ["travel documents entered again"]
    visitor = Visitor(person)
    assert "lacks the key" in visitor.open("/profile/").text
    assert visitor.press("Save", phone="+13125550111").status == 200
    assert "tick Remove" in visitor.press("Save", known_traveler_number=KNOWN).text
    assert "no key" in visitor.client.get("/profile/data/").json()["documents"]

    settings.DOCUMENT_KEYS = [NEW_KEY, OLD_KEY]
    assert stored(person) == DOCUMENTS

    settings.DOCUMENT_KEYS = [NEW_KEY]
    visitor.press("Save", known_traveler_number=KNOWN, remove=["unreadable"])
    assert stored(person) == Documents(known_traveler_number=KNOWN)


def test_a_malformed_key_is_reported_without_being_quoted(traveler, settings):
    settings.DOCUMENT_KEYS = [NEW_KEY, "hunter2"]

    [error] = [
        error for error in checks.run_checks(tags=["security"]) if error.id == "accounts.E001"
    ]
    traveler.open("/profile/")
    page = traveler.press("Save", **ENTERED)

    assert "Key 2 of DOCUMENT_KEYS" in error.msg
    assert error.msg in page.text
    assert "hunter2" not in page.text


def test_erasure_leaves_nothing_of_these_details(person):
    person.ticket_first_name, person.ticket_last_name = "GIVENSPELT", "FAMILYSPELT"
    person.contact_email = "contact@example.org"
    give(person)
    details = ["GIVENSPELT", "FAMILYSPELT", person.contact_email, person.encrypted_documents]
    assert len(tables_holding(*details)) == 4

    request_erasure(person, by=None)

    assert tables_holding(*details) == {}
