import pytest
import time_machine

from tests.sandbox.clients import NOW, Duffel, LiteApi, Stripe
from travelagent.sandbox import Sandbox


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(NOW, tick=False) as traveller:
        yield traveller


@pytest.fixture
def sandbox():
    return Sandbox()


@pytest.fixture
def duffel(sandbox):
    return Duffel(sandbox)


@pytest.fixture
def liteapi(sandbox):
    return LiteApi(sandbox)


@pytest.fixture
def cards(sandbox):
    return Stripe(sandbox)
