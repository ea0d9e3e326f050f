import pytest

from tests.suppliers.journeys import JOURNEYS
from travelagent.sandbox import LoopbackTransport, Sandbox


@pytest.fixture
def sandbox():
    return Sandbox(compact=True)


@pytest.fixture
def loopback(sandbox):
    return LoopbackTransport(sandbox)


@pytest.fixture(params=JOURNEYS)
def journey(request):
    return JOURNEYS[request.param]
