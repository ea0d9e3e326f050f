"""Each place lands at the right end of the trip, or is asked about."""

import pytest

from tests.assistant.conversation import buttons, say, trip


@pytest.mark.parametrize(
    ("correction", "route"),
    [
        ("change Denver to Detroit", "Detroit (DTW) > Boston (BOS)"),
        ("Austin instead of Denver", "Austin (AUS) > Boston (BOS)"),
        ("not Boston, Austin", "Denver (DEN) > Austin (AUS)"),
        ("sorry, the other way round", "Boston (BOS) > Denver (DEN)"),
    ],
)
def test_a_correction_changes_the_end_that_it_means(correction, route):
    assert trip(say("Denver to Boston", correction)) == route


def test_a_city_is_known_by_its_own_name():
    assert trip(say("München to Lisboa")) == "Munich (MUC) > Lisbon (LIS)"


def test_washington_state_is_not_the_capital():
    assert buttons(say("Denver to Washington state"))[0] == "Seattle"


def test_small_towns_are_offered_after_the_city_that_their_name_misspells():
    assert buttons(say("Denver to Pittsburg"))[0] == "Pittsburgh"
