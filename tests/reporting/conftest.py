import pytest

from bookings.reporting import facts


@pytest.fixture
def world(small_world, caplog):
    """A booking survives a bug in its facts, so each test has to ask."""
    yield small_world
    assert not [record for record in caplog.get_records("call") if record.name == facts.logger.name]
