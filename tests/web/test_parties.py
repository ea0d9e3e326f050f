"""Booking for others, from the pages."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from bookings.models import Booking
from tests.web.pages import BOTH, Visitor, link, picks, url_of
from tests.world import NEEDS_APPROVAL, RETURN_TRIP, Trip
from travelagent.accounts.models import User


def ids(world, *roles):
    return [world.people[role].pk for role in roles]


@pytest.mark.long
def test_an_arranger_books_for_two_and_each_has_their_own_itinerary(world, arranger):
    home = arranger.open("/")
    assert home.texts("label", within=home.one(class_="who")) == [
        "Me",
        "Demo Colleague",
        "Demo Traveler",
    ]
    arranger.press("Plan my trip", text=RETURN_TRIP, travelers=ids(world, "traveler", "colleague"))
    world.run()
    trip = Trip(world, Booking.objects.get().pk, "arranger")
    arranger.open(url_of(trip))

    quote = arranger.press("Review the quote", **picks(trip))
    stage = quote.one(id="stage")
    assert [line.count("× 2") for line in quote.texts(class_="offer", within=stage)] == [1, 1]
    assert quote.texts("code", within=stage) == ["COLLEAGUE/DEMO", "TRAVELER/DEMO"]
    assert link(quote, "Correct it").startswith(f"/profile/{world.people['colleague'].pk}/?next=")

    arranger.press("Confirm and book")
    world.run()
    text = arranger.open(url_of(trip)).one(id="stage").text
    places = [
        text.index(mark)
        for role in ("colleague", "traveler")
        for mark in (f"Calendar {world.people[role]}", trip.part("flight", role)["reference"])
    ]
    assert places == sorted(places)
    assert "Demo Colleague and Demo Traveler" in arranger.open("/").one(class_="trip-list").text


@pytest.mark.long
def test_a_companion_is_offered_only_their_own_parts(world):
    trip = world.book(**BOTH)
    colleague = Visitor(world.people["colleague"])
    page = colleague.open(url_of(trip))

    assert not page.all("textarea")
    offered = {int(box["value"]) for box in page.all("input", name="parts")}
    assert offered == {trip.part(kind, "colleague")["id"] for kind in ("flight", "hotel")}
    theirs = trip.part("flight", "traveler")["id"]
    assert colleague.open(f"{url_of(trip)}parts/{theirs}/change/").status == 403
    assert colleague.post(url_of(trip) + "cancellation-quote/", parts=theirs).status == 403

    trip.quote_cancellation()
    assert "Confirm the cancellation" not in colleague.open(url_of(trip)).text


@pytest.mark.long
def test_a_companion_is_not_shown_the_references_of_the_others(world, arranger):
    private = world.book(month="March").part("flight")["reference"]
    trip = world.ask(**BOTH).say("Cancel my trip to San Francisco").choose().confirm()
    trip.cancel(trip.part("hotel", "traveler"))
    parts = trip.row.reservations.filter(traveler=world.people["traveler"]).exclude(kind="payment")
    theirs = [code for part in parts for code in (part.record.reference, *part.record.tickets)]
    assert len(theirs) == 3
    colleague = Visitor(world.people["colleague"])

    for url in (url_of(trip), url_of(trip) + "receipt/"):
        text = colleague.open(url).text
        assert trip.part("flight", "colleague")["reference"] in text
        assert [code for code in (*theirs, private) if code in text] == []
        text = arranger.open(url).text
        assert all(code in text for code in theirs)
    assert private in arranger.open(url_of(trip)).text
    calendar = f"{url_of(trip)}trip.ics?traveler={world.people['traveler'].pk}"
    assert colleague.open(calendar).status == 403


def test_nobody_and_strangers_are_refused_and_the_words_kept(world, arranger):
    for chosen, complaint in ([], "Choose who"), (ids(world, "approver"), "have named you"):
        arranger.open("/")
        page = arranger.press("Plan my trip", text=RETURN_TRIP, travelers=chosen)
        assert (page.status, page.one("textarea").text) == (400, RETURN_TRIP)
        assert complaint in page.one(role="alert").text
    assert not Booking.objects.exists()


@pytest.mark.long
def test_the_form_and_the_trips_page_name_the_travelers(world, arranger):
    arranger.open("/trips/new/")
    days = {"origin": "ORD", "depart_date": "2027-02-09", "return_date": "2027-02-12"}
    arranger.press("Search", destination="SFO", travelers=ids(world, "traveler"), **days)
    world.run()
    trip = Trip(world, Booking.objects.get().pk, "arranger").choose()
    page = arranger.open(url_of(trip))
    assert link(page, "Add a guest") == f"/profile/guests/new/?next={url_of(trip)}"

    arranger.press("Save the travelers")
    assert trip["state"] == "quoted"
    arranger.press("Save the travelers", travelers=ids(world, "colleague", "traveler"))
    assert [person.pk for person in trip.row.party] == ids(world, "traveler", "colleague")
    assert trip["quote"] is None


@pytest.mark.long
def test_a_companions_incomplete_profile_is_one_link_away_and_leads_back(world, arranger):
    User.objects.filter(pk=world.people["colleague"].pk).update(phone="")
    trip = world.ask(**BOTH)
    arranger.open(url_of(trip))

    arranger.open(link(arranger.press("Review the quote", **picks(trip)), "Open Demo Colleague"))
    arranger.press("Save", phone="+1 312 555 0100")

    assert arranger.path == url_of(trip)
    assert arranger.press("Review the quote", **picks(trip)).status == 200


@pytest.mark.long
def test_each_approver_is_told_whom_they_decide_for(world, approver):
    colleague = world.people["colleague"]
    colleague.manager = world.people["compliance"]
    colleague.save()
    trip = world.ask(NEEDS_APPROVAL, **BOTH)
    trip.select(trip.option("flight", policy="needs_approval"), reason="Board meeting").confirm()

    assert "Demo Traveler, one of 2 travelers" in approver.open("/approvals/").text
    assert "The decision is for Demo Traveler" in approver.open(url_of(trip) + "approval/").text
    page = approver.press("Approve")

    assert "The decision is for Demo Colleague" in page.text
    assert "Already approved for Demo Traveler" in page.text
    assert page.texts("button") == ["Sign out"]


@pytest.mark.long
def test_an_arrangers_list_costs_no_query_for_each_trip(world, arranger):
    def queries():
        with CaptureQueriesContext(connection) as made:
            arranger.open("/")
        return len(made)

    world.book(month="April", **BOTH)
    with_one = queries()
    world.ask(**BOTH)
    world.book(**BOTH)
    world.ask(RETURN_TRIP.replace("February", "March"), role="colleague").choose()

    assert queries() == with_one
    assert len(arranger.page.all(class_="trip-name")) == 4
