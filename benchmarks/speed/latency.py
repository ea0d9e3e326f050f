"""One traveler at a time: from message to options, and from confirmation to confirmed."""

import re
import time

import httpx
from django.utils.html import strip_tags

from benchmarks.speed.figures import Figure, p95_under
from benchmarks.speed.rig import Rig
from benchmarks.speed.sessions import session_of
from benchmarks.speed.trips import Shopper

RUNS = 40
WARM_UP = 3
PACE = re.compile(r'hx-trigger="every (\d+)ms"')
"""How often a busy trip's page asks for changes."""
OPTION = 'type="radio"'


def measure(rig: Rig) -> list[Figure]:
    shopper = Shopper(rig.start_all())
    browser = rig.browser(rig.processes["web"].url, session_of("traveler"))
    searches, pages, bookings = [], [], []
    while len(bookings) < WARM_UP + RUNS:
        pages.append(search_on_the_page(browser, next(shopper.messages))[1])

        began = time.perf_counter()
        offered = shopper.rest(shopper.ask())
        searches.append(time.perf_counter() - began)
        assert {option["kind"] for option in offered["options"]} == {"flight", "hotel"}
        spend = offered["search_spend"]
        assert spend["flight_searches"] == spend["hotel_searches"] == 1, "It came from the cache."

        if quoted := shopper.select(offered):
            began = time.perf_counter()
            booked = shopper.rest(shopper.confirm(quoted))
            bookings.append(time.perf_counter() - began)
            assert booked["state"] == "confirmed"
    return [
        p95_under(0.4, "Message to options, API", searches[WARM_UP:]),
        p95_under(0.4, "Message to options, page", pages[WARM_UP:]),
        p95_under(1, "Confirmation to confirmed", bookings[WARM_UP:]),
    ]


def search_on_the_page(browser: httpx.Client, message: str) -> tuple[str, float]:
    """The trip's path, and how long a browser's requests take at the pace that the page sets."""
    began = time.perf_counter()
    trip = browser.post("/", data={"text": message}).headers["Location"]
    html = browser.get(trip).text
    while OPTION not in html:
        pace = PACE.search(html)
        assert pace, f"No options for {message!r}: {strip_tags(html).split()}"
        time.sleep(int(pace[1]) / 1000)
        html = browser.get(f"{trip}changes/", headers={"HX-Request": "true"}).text
    return trip, time.perf_counter() - began
