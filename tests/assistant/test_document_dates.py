"""A document's or a card's date is never a travel date."""

import pytest

from tests.assistant.conversation import say, trip

REQUEST = "Chicago to Boston 8 to 10 June, no hotel"


@pytest.mark.parametrize(
    "words",
    [
        "passport [removed] expires 14 November 2027",
        "my passport expires on the 14th of November",
        "Passport expiry date:\n2027-11-14",
        "the expiry date of my passport is 11/14/2027",
        "passport issued in Denver on 3 May 2021 and valid until 2 May 2027",
        "my visa is valid from 3 May 2027 to 2 November 2027",
        "my license runs out in November",
        "14 November 2027 is when my passport expires",
        "DOB 3 May 1980",
        "I was born on May 3",
        "[removed]\n08/28\n[removed]",
        "[removed]\nDEMO TRAVELER\n08/28\ncvv [removed]",
        "card [removed] exp. 08/28",
        "card [removed] 08/28 thanks",
        "[removed] 08/28 cvv [removed]",
    ],
)
def test_it_leaves_the_trip_as_it_was(words):
    for messages in ([REQUEST, words], [f"{REQUEST}. {words}"]):
        understood = say(*messages)
        assert understood.dialogue.request == say(REQUEST).dialogue.request
        assert not understood.problems


@pytest.mark.parametrize(
    "words",
    [
        "My passport expired. 9 to 12 June",
        "passport is valid, 9 to 12 June",
        "passport expires 14 November 2027, so leave 9 June and return 12 June",
        "passport [removed] 6/9 to 6/12",
        "I have my passport, leave 9 June, the trip ends 12 June",
    ],
)
def test_travel_dates_beside_a_document_are_still_read(words):
    assert trip(say(REQUEST, words)).endswith("2027-06-09, 2027-06-12")
