"""How much a model is sent for one request, against the size of the suppliers' search responses.

    .venv/bin/python benchmarks/model_input.py

Both are bytes of JSON. The model's share counts every call in full: instructions, schema and all.
The responses are the sandbox's.
"""

import json
import os
import sys
from pathlib import Path

import django
import httpx

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

REQUESTS = (
    "Chicago to San Francisco, 9 to 12 February, with a hotel",
    "Flight from JFK to LHR, 9 to 12 February",
    "Flight to Boston on 3 March",
    "Hotel in Denver, 3 to 5 March",
)


class Scales(httpx.BaseTransport):
    """Weighs the responses that hold offers."""

    def __init__(self, transport: httpx.BaseTransport, sizes: list[int]) -> None:
        self.transport, self.sizes = transport, sizes

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        response = self.transport.handle_request(request)
        if request.url.path.endswith(("/offer_requests", "/offers", "/rates")):
            self.sizes.append(len(response.read()))
        return response


def measure() -> None:
    from django.test import override_settings

    from tests.assistant.model_server import ModelServer
    from tests.world import open_world

    sizes: list[int] = []
    print(f"{'':<58}{'supplier':>9}{'reading':>9}{'wording':>9}{'wording':>9}{'both':>7}")
    with (
        ModelServer() as model,
        override_settings(OPENAI_MODEL="scripted", OPENAI_BASE_URL=model.base_url),
        open_world(wrap=lambda transport: Scales(transport, sizes)) as world,
    ):
        for text in REQUESTS:
            sizes.clear()
            model.requests.clear()
            world.ask(text)
            reading, wording = (len(json.dumps(request).encode()) for request in model.requests)
            found = sum(sizes)
            shares = f"{wording / found:9.1%}{(reading + wording) / found:7.1%}"
            print(f"{text:<58}{found:9,}{reading:9,}{wording:9,}{shares}")


if __name__ == "__main__":
    os.environ.update(DJANGO_SETTINGS_MODULE="tests.settings", DATABASE_URL="sqlite://")
    django.setup()
    from django.core.management import call_command
    from django.test.utils import setup_test_environment

    setup_test_environment()
    call_command("migrate", verbosity=0)
    measure()
