"""A pseudo-translation puts «» around every marked message, so what is outside was not marked."""

import io
import json
import re
from pathlib import Path

import pytest
from babel.messages import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.mofile import write_mo
from django.http import HttpResponse
from django.utils.translation.template import templatize

from audit.models import Event
from bookings.models import Notice, Option
from tests.web.pages import BOTH, Page, Visitor, picks, url_of

ROOT = Path(__file__).parent.parent
PSEUDO = "eo"
KEYWORDS = DEFAULT_KEYWORDS | {"gettext_lazy": None, "ngettext_lazy": (1, 2)}
# docs/translating.md says why these stay in English.
IN_ENGLISH = ("ai-notice", "brand", "chip", "findings", "terms")


def marked_sources():
    for path in (ROOT / "templates").rglob("*.*"):
        yield "\n".join(map(str.strip, templatize(path.read_text()).splitlines()))
    for package in ("bookings", "policy", "travelagent"):
        sources = (path.read_text() for path in (ROOT / package).rglob("*.py"))
        yield from (source for source in sources if "gettext" in source)


@pytest.fixture(scope="module")
def catalogues(tmp_path_factory):
    catalog = Catalog(locale=PSEUDO, fuzzy=False)
    for source in marked_sources():
        for _, text, _, context in extract("python", io.BytesIO(source.encode()), KEYWORDS):
            pseudo = f"«{text}»" if isinstance(text, str) else [f"«{each}»" for each in text]
            catalog.add(text, pseudo, context=context)
    directory = tmp_path_factory.mktemp("locale")
    file = directory / PSEUDO / "LC_MESSAGES" / "django.mo"
    file.parent.mkdir(parents=True)
    with file.open("wb") as output:
        write_mo(output, catalog)
    return directory


@pytest.fixture
def world(small_world):
    return small_world


@pytest.fixture
def pseudo(settings, catalogues):
    settings.LOCALE_PATHS = [catalogues]
    settings.LANGUAGES = [("en-us", "English"), (PSEUDO, "Pseudo")]


def visitor(person, *, browser="", profile=""):
    person.locale = profile
    person.save()
    visiting = Visitor(person)
    visiting.client.defaults["HTTP_ACCEPT_LANGUAGE"] = browser
    return visiting


def words(text):
    return set(re.findall(r"[A-Za-z]{2,}", text))


def unmarked(page):
    page = Page(HttpResponse(page.response.content.replace(b"<", b" <")))  # Keeps words apart.
    text = page.one("body").text
    for each in (each for name in IN_ENGLISH for each in page.all(class_=name)):
        text = text.replace(each.text, " ", 1)
    removed = True
    while removed:
        text, removed = re.subn("«[^«»]*»", " ", text)
    return words(text)


def names_in(world, trip):
    """The words that suppliers and people gave, which nobody translates."""
    offers = [each.offer for each in Option.objects.all()]
    records = [reservation.record for reservation in trip.row.reservations.all()]
    given = [each.model_dump_json() for each in (*offers, *records, trip.row.request)]
    given += [message.text for message in trip.row.messages.filter(speaker="user")]
    given += [f"{person} {person.email} {person.ticket_name}" for person in world.people.values()]
    return words(re.sub(r'"\w+":', " ", " ".join(given))) | {"Sample", "Company"}


@pytest.mark.long
def test_a_travelers_pages_and_replies_have_no_unmarked_text(world, pseudo, settings):
    settings.LANGUAGE_CODE = PSEUDO
    traveler = visitor(world.people["traveler"], profile="ja-JP")  # Its dates have no Latin.
    trip = world.ask()
    url = url_of(trip)
    pages = {"options": traveler.open(url)}
    pages["quote"] = traveler.press("Review the quote", **picks(trip))
    pages["progress"] = traveler.press("Confirm and book")
    world.run()
    for each in (url, f"{url}receipt/", "/", "/trips/new/", "/approvals/", "/credits/"):
        pages[each] = traveler.open(each)

    names = names_in(world, trip)
    assert {name: page.status for name, page in pages.items()} == dict.fromkeys(pages, 200)
    left = {word: name for name, page in pages.items() for word in unmarked(page) - names}
    assert not left, ", ".join(sorted(left))
    assert "«Your trip is confirmed.»" in Notice.objects.get().text
    assert pages[url].texts("h1") == ["«Chicago to San Francisco»"]


def test_the_browsers_language_reaches_no_reply_email_or_audit_event(world, pseudo):
    traveler = visitor(world.people["traveler"], browser=f"fr, {PSEUDO};q=0.8")
    trip = world.ask()
    page = traveler.open(url_of(trip))
    traveler.press("Review the quote", **picks(trip))
    traveler.press("Confirm and book")
    world.run()

    assert page.one("html")["lang"] == PSEUDO
    assert "«Sign out»" in page.texts("button")
    assert trip["state"] == "confirmed"
    kept = [message.text for message in trip.row.messages.all()] + [Notice.objects.get().text]
    kept += [json.dumps(each.payload, ensure_ascii=False) for each in Event.objects.all()]
    assert [each for each in kept if "«" in each] == []


def test_a_translated_email_still_keeps_one_travelers_reference_from_another(
    world, pseudo, settings
):
    settings.LANGUAGE_CODE = PSEUDO
    trip = world.book(**BOTH)

    email = Notice.objects.get(recipient=world.people["traveler"].email)
    assert trip.part("flight", "traveler")["reference"] in email.text
    assert trip.part("flight", "colleague")["reference"] not in email.text


def test_dates_and_money_follow_the_profile_then_the_browser_then_the_company(world, settings):
    trip = world.ask("Flight from JFK to LHR on 9 February")

    def shown(**reader):
        page = visitor(world.people["traveler"], **reader).open(url_of(trip))
        return " | ".join(page.texts(class_=name)[0] for name in ("journey-day", "price"))

    american = r"Tue 9 Feb .*\| \$[\d,]+\.\d\d"
    british = r"Tue,? 9 Feb .*\| US\$[\d,]+\.\d\d"
    german = r"Di\., 9\. Feb\. .*\| [\d.]+,\d\d \$"
    assert re.fullmatch(american, shown())
    assert re.fullmatch(german, shown(profile="de-DE", browser="en-GB"))
    assert re.fullmatch(british, shown(browser="en-GB,de;q=0.5"))
    settings.LANGUAGE_CODE = "de"
    assert re.fullmatch(german, shown(browser="xx-nowhere, *, ../"))
