"""The receipt, the calendar file and the e-mails."""

from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest
from django.core import mail
from icalendar import Calendar

from bookings.core.products.entries import Certainty, Entry
from bookings.messaging.calendars import write_calendar
from bookings.models import AirlineCredit, Booking, Notice
from tests.bookings.money import on_the_card
from tests.web.pages import BOTH, disrupt, link, url_of
from travelagent.accounts import guests
from travelagent.domain.money import Money


def events(text):
    return {str(event["uid"]): event for event in Calendar.from_ical(text).events}


def download(visitor, trip, **query):
    return visitor.client.get(url_of(trip) + "trip.ics", query)


def latest_mail(address):
    return Notice.objects.filter(recipient=address).first()


@pytest.mark.long
def test_the_receipt_agrees_with_the_card_through_changes_and_a_penalty(world, traveler):
    def receipt():
        page = traveler.open(link(traveler.open(url_of(trip)), "Receipt"))
        net = str(Money.of(on_the_card(world), "USD"))
        assert (page.one(id="net").text, page.one(id="on-card").text) == (net, net)
        assert "does not match" not in page.text
        return page.text

    trip = world.book("penalty")
    flight, room = trip.row.trip_parts()
    named = (
        "Demo Traveler",
        flight.record.reference,
        *flight.record.tickets,
        room.record.reference,
    )
    text = receipt()
    assert all(name in text for name in named)
    assert f"of which taxes{room.offer.taxes}" in text

    trip.quote_change("flight", return_date="2027-02-13").confirm()
    trip.quote_change("hotel", check_in="2027-02-10", check_out="2027-02-13").confirm()
    assert "Cost of the change" in receipt()

    trip.cancel()
    assert "Penalty, kept by the supplier" in receipt()


def test_a_refund_that_has_not_reached_the_card_is_not_on_the_receipt(world, traveler):
    trip = world.book(room=None)
    paid = Money.of(on_the_card(world), "USD")
    world.arm("payment.refund", "refuse")

    page = traveler.open(url_of(trip.cancel()) + "receipt/")

    assert (page.one(id="net").text, page.one(id="on-card").text) == ("$0.00", str(paid))
    assert "The card does not match" in page.text


@pytest.mark.long
def test_a_calendar_has_each_airports_zone_and_follows_the_trip_to_its_end(world, traveler):
    trip = world.book()
    segments = trip.row.trip_parts()[0].offer.segments
    response = download(traveler, trip)
    assert response["Content-Type"] == "text/calendar; charset=utf-8"
    calendar, first = Calendar.from_ical(response.content), events(response.content)
    flights = [event for event in first.values() if isinstance(event.start, datetime)]
    [stay] = (event for event in first.values() if not isinstance(event.start, datetime))
    assert [(flight.start, flight.end) for flight in flights] == [
        (segment.departs_at, segment.arrives_at) for segment in segments
    ]
    assert flights[0]["dtstart"].params["TZID"] == "America/Chicago"
    assert flights[-1]["dtend"].params["TZID"] == "America/Chicago"
    assert "America/Los_Angeles" in {zone.tz_name for zone in calendar.timezones}
    assert not calendar.get_missing_tzids()
    assert (stay.start, stay.end) == (date(2027, 2, 9), date(2027, 2, 13))

    trip.quote_change("flight", return_date="2027-02-13").confirm()
    changed = events(download(traveler, trip).content)
    home = str(flights[-1]["uid"]).rpartition("-")[0] + "-0@travelagent"
    assert first.keys() <= changed.keys()
    assert (first[home].start.day, changed[home].start.day) == (12, 13)
    assert changed[home]["sequence"] > first[home]["sequence"]

    trip.cancel()
    world.send_mail()
    [(name, text, kind)] = mail.outbox[-1].attachments
    assert (name, kind) == ("trip.ics", "text/calendar")
    assert {uid: event["status"] for uid, event in events(text).items()} == dict.fromkeys(
        changed, "CANCELLED"
    )
    assert events(text)[home]["sequence"] > changed[home]["sequence"]
    assert download(traveler, trip, traveler="nobody").status_code == 404


def test_suppliers_text_stays_text_and_times_survive_the_clocks_going_back(world):
    hostile = "Inn; Spa,\r\nEND:VEVENT\x00\r\nBEGIN:VEVENT"
    zone = ZoneInfo("America/Chicago")
    starts = datetime(2027, 11, 7, 5, tzinfo=UTC).astimezone(zone)
    second_half_past_one = datetime(2027, 11, 7, 7, 30, tzinfo=UTC)
    ends = second_half_past_one.astimezone(zone)
    entry = Entry("k", hostile, hostile, starts, ends, (hostile,), Certainty.CONFIRMED)
    booking = Booking.objects.create(traveler=world.people["traveler"])

    calendar = Calendar.from_ical(
        write_calendar(booking.messages.create(speaker="agent"), 1, [entry])
    )

    [event] = calendar.events
    assert event["summary"] == event["location"] == "Inn; Spa, END:VEVENT BEGIN:VEVENT"
    assert event.end == second_half_past_one
    described = calendar.timezones[0].to_tz(lookup_tzid=False)
    for month, day, hour in [(3, 14, 1), (3, 14, 3), (7, 1, 0), (11, 7, 0), (11, 7, 2)]:
        moment = datetime(2027, month, day, hour, 30, tzinfo=zone)
        assert moment.replace(tzinfo=described).utcoffset() == moment.utcoffset(), moment


@pytest.mark.long
def test_a_party_learns_each_others_names_and_flights_and_nothing_more(world, demo, arranger):
    trip = world.book("unvoidable", **BOTH)
    own = [trip.part(kind, "colleague")["reference"] for kind in ("flight", "hotel")]
    others = [trip.part(kind, "traveler")["reference"] for kind in ("flight", "hotel")]
    confirmation = latest_mail("colleague@example.com")
    assert all(code in confirmation.text and code in confirmation.calendar for code in own)
    assert "Also on this trip: Demo Traveler (" in confirmation.text
    overview = latest_mail("arranger@example.com")
    assert all(code in overview.text for code in (*own, *others))
    assert not overview.calendar

    disrupt(world, trip, "traveler", minutes=95)
    moved, unmoved = latest_mail("traveler@example.com"), latest_mail("colleague@example.com")
    assert ("times have changed" in moved.subject, bool(moved.calendar)) == (True, True)
    assert ("times have changed" in unmoved.subject, unmoved.calendar) == (False, "")
    assert "Your own itinerary is as it was" in unmoved.text
    trip.cancel()

    credit = AirlineCredit.objects.get(reservation__traveler=world.people["traveler"])
    assert credit.code in latest_mail("traveler@example.com").text
    sent = str(list(Notice.objects.filter(recipient="colleague@example.com").values()))
    assert not any(code in sent for code in (*others, credit.code))
    attachment = link(arranger.open("/demo/mailbox/"), "Attachment: trip.ics")
    assert events(arranger.client.get(attachment).content)


def test_a_guest_gets_their_itinerary_and_no_link(world, settings):
    details = {"born_on": date(1990, 1, 1), "gender": "f", "phone": "+13125550100"}
    for role, address in {"guest": "guest@example.org", "unreachable": ""}.items():
        guest = guests.new_guest(
            world.people["traveler"],
            first_name="A",
            last_name=role,
            contact_email=address,
            **details,
        )
        world.people[role] = guests.save_new_guest(guest)

    world.book(room=None, travelers=["guest", "unreachable"])

    assert set(Notice.objects.values_list("recipient", flat=True)) == {
        "guest@example.org",
        "traveler@example.com",
    }
    notice = latest_mail("guest@example.org")
    assert settings.SITE_URL not in notice.text + notice.html + notice.calendar
    assert "href" not in notice.html
    assert "write to Demo Traveler at traveler@example.com" in notice.text
    assert "Tue 9 Feb" in notice.text
    assert notice.calendar
