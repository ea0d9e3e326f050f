"""A person's download holds nothing that opens someone else's booking at a supplier."""

import json

import pytest

from bookings.models import Reservation
from bookings.privacy.own_data import export_own_data
from tests.privacy.test_parties import BOTH


def codes_of(person):
    records = [part.record for part in Reservation.objects.filter(traveler=person)]
    codes = {code for record in records for code in (record.reference, *record.tickets)}
    return codes | {credit.code for record in records for credit in record.credits if credit.code}


def download(client, person):
    client.force_login(person)
    return client.get("/profile/data/").text


@pytest.mark.long
def test_nobody_downloads_anothers_references_or_ticket_numbers(world, client):
    trip = world.booked(**BOTH)
    codes = {role: codes_of(world.people[role]) for role in BOTH["travelers"]}
    ticket = max(filter(str.isdigit, codes["colleague"]), key=len)
    trip.say(f"Is {ticket[:3]}-{ticket[3:]} issued?").say("status").cancel()

    for role in ("traveler", "colleague", "arranger", "approver"):
        text = download(client, world.people[role])

        everyones = codes["traveler"] | codes["colleague"]
        assert {code for code in everyones if code in text} == codes.get(role, set())
        assert (ticket[3:] in text) == (role == "colleague")
        others = (world.people[other] for other in BOTH["travelers"] if other != role)
        assert not [other for other in others if other.email in text]


def test_the_desks_download_leaves_out_the_references_in_its_cases(world):
    trip = world.quoted(prepaid=True)
    world.arm("hotel.book", "refuse")
    world.arm("flight.cancel", "refuse")
    reference = trip.confirm().part("flight")["reference"]

    emails = export_own_data(world.people["travel_manager"])["emails"]

    assert "(private)" in emails[0]["text"]
    assert reference not in json.dumps(emails, default=str)
