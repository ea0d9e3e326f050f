import pytest

from tests.world import open_world


@pytest.fixture
def world(small_world):
    yield small_world
    assert not small_world.worker_raised


@pytest.fixture
def large_world(db):
    with open_world(size="real") as opened:
        yield opened
