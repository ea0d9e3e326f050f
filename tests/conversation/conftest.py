import pytest

from tests.assistant.model_server import ModelServer


@pytest.fixture
def model(settings):
    """A loopback model that the product is configured to use. It fails until it is scripted."""
    with ModelServer() as server:
        settings.OPENAI_MODEL, settings.OPENAI_BASE_URL = "scripted", server.base_url
        yield server
