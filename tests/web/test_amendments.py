"""Cancelling, changing and disruptions, from the trip's page."""

from datetime import date

import pytest

from bookings.models import AirlineCredit
from policy.engine import Outcome
from policy.engine.rules import EveryBookingRule
from tests.bookings.money import on_the_card
from tests.conversation.talk import add_rules
from tests.web.pages import Visitor, disrupt, link, url_of
from travelagent.domain.money import Money
from travelagent.sandbox import serve


def sums(page):
    """The cancellation quote's totals, by their first word."""
    totals = page.one(class_="sums")
    names = (label.split()[0] for label in page.texts("dt", within=totals))
    return dict(zip(names, page.texts("dd", within=totals), strict=True))


def steps(page):
    return page.texts("li", within=page.one(class_="steps"))


def look(world, visitor, trip):
    world.run()
    return visitor.open(url_of(trip))


@pytest.mark.long
def test_a_trip_is_cancelled_at_the_penalty_that_was_shown(world, traveler):
    trip = world.book("penalty", "prepaid")
    traveler.open(url_of(trip))
    assert "Asking what cancelling" in traveler.press("Cancel the trip").one(id="stage").text

    page = look(world, traveler, trip)
    quote = trip.row.cancellation
    assert sums(page) == {"Refunded": str(quote.refund), "Penalty": str(quote.penalty)}
    assert trip.part("flight")["reference"] in page.one(id="booked").text

    progress = traveler.press("Confirm the cancellation")
    assert sorted(steps(progress)) == ["Cancel the flight To do", "Cancel the room To do"]
    traveler.page = page
    assert traveler.press("Confirm the cancellation").one(id="action-error").text == ""

    page = look(world, traveler, trip)
    assert page.one(id="stage-title").text == "Your trip is cancelled"
    assert f"{quote.refund} refunded" in page.one(id="stage").text
    assert on_the_card(world) == quote.penalty.amount
    assert f"{quote.penalty} Cancelled" in traveler.open("/").one(class_="trip-list").text


@pytest.mark.long
def test_one_part_is_quoted_with_its_void_and_its_deadline_and_can_be_kept(world, traveler):
    trip = world.book()
    traveler.open(url_of(trip))
    traveler.press("Cancel this ticket")

    page = look(world, traveler, trip)
    assert sums(page) == {"Voided": str(trip.row.trip_parts()[0].paid), "Penalty": "$0.00"}
    assert "These terms hold until" in page.one(id="stage").text
    assert "stays booked" in page.one(id="stage").text

    world.clock.shift(2 * 86400)
    assert "Confirm the cancellation" not in traveler.open(url_of(trip)).text
    traveler.press("Get a new quote")
    assert "Voided" not in sums(look(world, traveler, trip))

    traveler.press("Keep my booking")
    assert look(world, traveler, trip).one(id="stage-title").text == "Your itinerary"
    assert world.statuses("flights") == ["ticketed"]


@pytest.mark.long
def test_a_cancellation_that_sticks_is_not_shown_as_done(world, traveler):
    trip = world.book()
    trip.quote_cancellation()
    world.arm("flight.cancel", "refuse")

    page = traveler.open(url_of(trip.cancel()))

    assert page.one(id="stage-title").text == "This trip is not fully cancelled"
    assert "Ticketed" in page.texts(class_="badge")


@pytest.mark.long
def test_a_credit_is_no_refund_and_is_listed_until_it_is_used_or_expires(world, traveler, arranger):
    trip = world.book("unvoidable", None)
    trip.quote_cancellation()
    shown = sums(traveler.open(url_of(trip)))
    trip.cancel()
    credit = AirlineCredit.objects.get()
    assert (shown["Refunded"], shown["Airline"]) == ("$0.00", str(credit.amount))
    for code, day in (("OLD", date(2027, 1, 11)), ("SOON", date(2027, 1, 12))):
        credit.reservation.credits.create(code=code, amount=credit.amount, expires_on=day)

    def listed(page):
        sections = (section for section in page.all("section") if "id" in section.attrs)
        return {section["id"]: page.texts("code", within=section) for section in sections}

    assert "2 unused airline credits. The first expires on 12 Jan 2027" in traveler.open("/").text
    assert listed(arranger.open("/credits/")) == {
        "usable": ["SOON", credit.code],
        "expired": ["OLD"],
    }
    assert listed(arranger.press("Mark as used"))["used"] == ["SOON"]
    assert "used" not in listed(arranger.press("Mark as unused"))

    manager = Visitor(world.people["approver"])
    assert listed(manager.open("/credits/")) == {"usable": []}
    assert manager.post(f"/credits/{credit.pk}/mark/").status == 404


@pytest.mark.long
def test_a_flight_is_changed_with_its_cost_shown_and_then_the_room_follows(world, traveler):
    trip = world.book()
    old = trip.row.trip_parts()[0]
    traveler.open(link(traveler.open(url_of(trip)), f"Change {old}"))
    refused = traveler.press("See the options", **{"day-1": "2027-02-08"})
    assert (refused.status, refused.one(name="day-1")["value"]) == (400, "2027-02-08")
    assert "before the way out" in refused.one(role="alert").text
    traveler.press("See the options", **{"day-1": "2027-02-13"})

    page = look(world, traveler, trip)
    option = trip.row.shown_options()[0]
    card = page.one(id=f"offer-{option.pk}").text
    assert f"{option.offer.change_cost} to change" in card
    assert str(option.offer.price) not in card
    assert old.record.reference in page.one(id="booked").text

    quote = traveler.press("Review the quote", flight=option.pk, reason="The meeting moved.")
    assert quote.one(class_="total").text == f"To pay now {option.offer.change_cost}"
    progress = traveler.press("Confirm the change")
    assert "Change the ticket To do" in steps(progress)
    assert not any("Done" in step for step in steps(progress))
    assert len(progress.all(class_="part", within=progress.one(id="booked"))) == 2

    page = look(world, traveler, trip)
    assert page.one(class_="ending").text == "Your trip is changed."
    assert len(page.all(class_="part")) == 2
    assert "They call for Tue 9 Feb to Sat 13 Feb" in page.one(class_="disruption").text

    assert (
        "no room in San Francisco for the night of Fri 12 Feb" in page.one(class_="problems").text
    )
    traveler.press("Price those nights")
    world.run()
    assert {option.offer.nights for option in trip.row.shown_options()} == {1}

    later = {"check_in": "2027-02-10", "check_out": "2027-02-14"}
    trip.do("change", {"reservation": trip.part("hotel")["id"], **later})
    page = look(world, traveler, trip)
    room = next(option for option in trip.row.shown_options() if option.offer.refundable)
    assert f"Changing costs {room.offer.price - trip.row.change.release.refund}" in page.text
    traveler.press("Review the quote", hotel=room.pk, reason="The meeting moved.")
    assert "Cancel the room To do" in steps(traveler.press("Confirm the change"))

    world.run()
    trip.quote_change("hotel", check_in="2027-02-09", check_out="2027-02-13").confirm()
    page = look(world, traveler, trip)
    assert (len(page.all(class_="part")), page.all(class_="disruption")) == (2, [])
    assert "Tue 9 Feb – Sat 13 Feb, 4 nights" in page.one(id="stage").text
    total = Money.of(on_the_card(world), "USD")
    assert f"{total} Confirmed" in traveler.open("/").one(class_="trip-list").text


@pytest.mark.long
def test_a_change_waits_for_its_approver_while_the_trip_stands(world, traveler, approver):
    trip = world.book()
    add_rules(EveryBookingRule(action=Outcome.NEEDS_APPROVAL))
    trip.quote_change("flight", return_date="2027-02-13").confirm()

    page = traveler.open(url_of(trip))
    assert page.one(id="stage-title").text == "Waiting for Demo Approver"
    assert trip.part("flight")["reference"] in page.one(id="booked").text
    assert f"{trip.row.quote.total} Change to approve" in approver.open("/approvals/").text
    assert "approval of a change" in approver.open(url_of(trip) + "approval/").text
    approver.press("Reject")

    assert "rejected this change" in look(world, traveler, trip).one(class_="ending").text


@pytest.mark.long
def test_a_moved_flight_shows_old_times_beside_new_and_a_cancelled_one_says_so(world, traveler):
    trip = world.book()
    before = trip.row.trip_parts()[0].offer.slices[0].first.departs_at
    disrupt(world, trip, minutes=95)
    after = trip.row.trip_parts()[0].offer.slices[0].first.departs_at

    moved = traveler.open(url_of(trip)).one(class_="disruption").text
    assert f"Tue 9 Feb, {before:%H:%M}" in moved.partition("Now")[0]
    assert f"Tue 9 Feb, {after:%H:%M}" in moved.partition("Now")[2]

    disrupt(world, trip, cancelled=True, slice=1)
    page = traveler.open(url_of(trip))
    assert "The airline cancelled SFO to ORD on Fri 12 Feb" in page.text
    assert "needs your attention" in page.text
    assert len(page.all(class_="grounded")) == 1


def test_the_summary_and_the_list_give_the_days_that_are_now_booked(world, traveler):
    trip = world.book()
    disrupt(world, trip, minutes=24 * 60)

    facts = traveler.open(url_of(trip)).one(class_="understood")
    assert traveler.page.texts("dd", within=facts)[2:] == [
        "Wed 10 Feb 2027",
        "Fri 12 Feb 2027",
        "Tue 9 Feb – Fri 12 Feb, 3 nights",
    ]
    assert "Wed 10 Feb – Fri 12 Feb 2027" in traveler.open("/").one(class_="trip-list").text


@pytest.mark.long
def test_only_the_demo_lets_a_traveler_disrupt_their_flight(world, settings, traveler, approver):
    trip = world.book(room=None)
    url = f"/demo{url_of(trip)}parts/{trip.part('flight')['id']}/disruption/"
    assert "Try a disruption" not in traveler.open(url_of(trip)).text
    assert traveler.post(url, disruption="late").status == 404

    settings.DEMO = True
    assert approver.open(url_of(trip)).texts("button") == ["Sign out"]
    assert approver.post(url, disruption="late").status == 403
    assert approver.post(url_of(trip) + "keep/").status == 403
    traveler.open(url_of(trip))
    with serve(world.sandbox) as server:
        settings.SANDBOX_URL = server.url
        assert "The airline has done it" in traveler.press("Move it by 95 minutes").text
    world.wait(hours=25)

    assert "The airline moved" in traveler.open(url_of(trip)).text
