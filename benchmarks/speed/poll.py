"""A trip page's poll that finds nothing new. Django's whole handler runs here, and is timed."""

import re
import time
from statistics import median
from urllib.parse import urlencode

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import connection
from django.test import RequestFactory

from benchmarks.speed.figures import Figure, ms
from benchmarks.speed.rig import Rig
from benchmarks.speed.sessions import session_of
from benchmarks.speed.trips import Shopper
from tests.operations.layout import THROUGH_A_PROXY
from travelagent.accounts.models import User
from travelagent.demo.people import PEOPLE

RUNS = 300
LIMIT = 0.005
POLL_INPUT = re.compile(r'name="(after|seen)" value="([^"]*)"')


def measure(rig: Rig) -> list[Figure]:
    shopper = Shopper(rig.start_all())
    trips = {"one traveler": _book(shopper, []), "a party of six": _book(shopper, _party())}
    # Beat would refresh the reports, and so raise the versions, in the middle of a measurement.
    rig.processes["beat"].terminate()
    return [_time_polls(name, trip) for name, trip in trips.items()]


def _party() -> list[int]:
    host = User.objects.get(email=PEOPLE["traveler"].email)
    details = {name: getattr(host, name) for name in ("born_on", "gender", "phone")}
    party = [host]
    for letter in "ABCDE":
        address = f"companion-{letter.lower()}@example.com"
        name = {"first_name": "Demo", "last_name": f"Companion {letter}"}
        party.append(User.objects.create_user(address, **name, **details))
        party[-1].arrangers.add(host)
    return [person.pk for person in party]


def _book(shopper: Shopper, travelers: list[int]) -> str:
    quoted = None
    while quoted is None:
        body = {"message": next(shopper.messages)} | ({"travelers": travelers} if travelers else {})
        quoted = shopper.select(shopper.rest(shopper.request("POST", "", body)))
    booked = shopper.rest(shopper.confirm(quoted))
    assert booked["state"] == "confirmed", booked["messages"][-1]["text"]
    return f"/trips/{booked['id']}/"


def _time_polls(name: str, trip: str) -> Figure:
    cookie = f"{settings.SESSION_COOKIE_NAME}={session_of('traveler')}"
    requests = RequestFactory(headers=THROUGH_A_PROXY | {"Cookie": cookie})
    application, queries = WSGIHandler(), []

    def get(url: str, status: int) -> tuple[str, float]:
        environ = requests.get(url).environ
        began = time.process_time()
        response = application(environ, lambda *headers: None)
        response.close()
        seconds = time.process_time() - began
        assert response.status_code == status, response.status_code
        return response.text, seconds

    def count(execute, sql, *arguments):  # noqa: ANN001, ANN002, ANN202
        queries.append(sql)
        return execute(sql, *arguments)

    known = POLL_INPUT.findall(get(trip, 200)[0])
    with_token = f"{trip}changes/?{urlencode(known)}"
    without_token = f"{trip}changes/?{urlencode(known[:-1])}"
    full_render = median(get(without_token, 204)[1] for _ in range(5))
    with connection.execute_wrapper(count):
        seconds = median(get(with_token, 204)[1] for _ in range(RUNS))
    result = f"{ms(seconds)} of CPU, {len(queries) / RUNS:g} query (in full: {ms(full_render)})"
    return Figure(f"Poll with no change, {name}", result, f"under {ms(LIMIT)}", seconds < LIMIT)
