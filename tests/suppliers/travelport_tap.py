"""The Travelport adapter against the sandbox, with a way to watch and alter what passes."""

import json
import re

import httpx

from tests.suppliers.scripted import travelport
from travelagent.sandbox import LoopbackTransport

COMMIT = "POST .*/reservation/reservations/"
RETRIEVE = "GET .*/reservation/reservations/"
OPEN = "POST .*/reservationworkbench(/buildfromlocator)?$"
DISCARD = "DELETE "


def failure(*codes, status=200, **more):
    problems = [{"SourceCode": code, "Message": "TRAVELER/TEST"} for code in codes]
    body = {"ReservationResponse": {"Result": {"Error": problems}, **more}}
    return httpx.Response(status, json=body)


class Tap(httpx.BaseTransport):
    def __init__(self, sandbox):
        self.sandbox, self.inner = sandbox, LoopbackTransport(sandbox)
        self.requests, self.hooks = [], []
        self.adapter = travelport(self)

    def handle_request(self, request):
        self.requests.append(request)
        for hook in self.hooks:
            if re.match(hook[0], line(request)):
                self.hooks.remove(hook)
                return hook[1](request)
        return self.inner.handle_request(request)

    def answer(self, pattern, response):
        """Once, in place of the sandbox."""
        self.hooks.append((pattern, lambda request: response))

    def before(self, pattern, action):
        def hook(request):
            action()
            return self.inner.handle_request(request)

        self.hooks.append((pattern, hook))

    def alter(self, pattern, change):
        """Once, `change` edits what is inside the reply's envelope."""

        def hook(request):
            body = json.loads(self.inner.handle_request(request).read())
            change(*body.values())
            return httpx.Response(200, json=body)

        self.hooks.append((pattern, hook))

    def sent(self, pattern):
        return [request for request in self.requests if re.match(pattern, line(request))]

    def bodies(self, pattern):
        return [json.loads(request.content) for request in self.sent(pattern)]

    @property
    def statuses(self):
        return [flight["status"] for flight in self.sandbox.ledger()["flights"]]


def line(request):
    return f"{request.method} {request.url.path}"
