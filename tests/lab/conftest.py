from datetime import date

import pytest
import time_machine

from bookings.lab.baselines.desk import Desk
from tests.world import START
from travelagent.domain.people import Passenger

PASSENGER = Passenger(
    given_name="Demo",
    family_name="Traveler",
    born_on=date(1985, 4, 12),
    gender="f",
    email="traveler@example.com",
    phone="+13125550100",
)


@pytest.fixture
def desk_for():
    with time_machine.travel(START, tick=False):
        yield lambda scenario: Desk(scenario, PASSENGER)
