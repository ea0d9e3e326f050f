import pytest
from django.core.cache import cache

from tests.world import open_world

pytest_plugins = ["tests.audit.plugin", "tests.interpreter"]


@pytest.fixture
def world(db):
    """The sample company, with the full inventory of simulated suppliers."""
    with open_world() as opened:
        yield opened


@pytest.fixture
def small_world(db):
    """The same, with a few offers of which there is one of each kind."""
    with open_world(compact=True) as opened:
        yield opened


@pytest.fixture(autouse=True)
def _empty_cache():
    cache.clear()
