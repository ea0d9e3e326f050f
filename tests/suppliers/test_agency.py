from dataclasses import replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from tests.suppliers.scripted import AGENCY


@pytest.mark.parametrize(
    ("country", "zone", "issued", "deadline"),
    [
        ("US", "America/Chicago", "2027-01-12T15:00", "2027-01-13T23:59:00-06:00"),
        # Still Tuesday evening in Chicago.
        ("US", "America/Chicago", "2027-01-13T05:00", "2027-01-13T23:59:00-06:00"),
        # From a Friday, over a weekend on which the clocks change.
        ("US", "America/Chicago", "2027-03-12T15:00", "2027-03-15T23:59:00-05:00"),
        ("US", "America/Chicago", "2027-01-16T15:00", "2027-01-18T23:59:00-06:00"),
        ("DE", "Europe/Berlin", "2027-01-12T22:50", "2027-01-12T23:59:00+01:00"),
        ("AU", "Australia/Sydney", "2027-01-12T15:00", "2027-01-13T23:59:00+11:00"),
    ],
)
def test_a_void_deadline_follows_the_market_and_the_agencys_clock(country, zone, issued, deadline):
    agency = replace(AGENCY, country=country, zone=ZoneInfo(zone))
    day = agency.today(datetime.fromisoformat(issued).replace(tzinfo=UTC))
    assert agency.void_deadline(day).isoformat() == deadline
