from importlib import import_module

import pytest
from django.conf import settings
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


@pytest.fixture(scope="session", autouse=True)
def _routes():
    """Read once, before a test that sets DEMO can add the lab's routes for all that follow."""
    import_module(settings.ROOT_URLCONF)


@pytest.fixture(autouse=True)
def _empty_cache():
    cache.clear()
