"""Shopping at real size: how soon options show and sort, and what a worker and an export take."""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import httpx
import psutil

from benchmarks.speed.figures import Figure, p95_under, ratio_within
from benchmarks.speed.latency import search_on_the_page
from benchmarks.speed.rig import Rig
from benchmarks.speed.sessions import session_of
from benchmarks.speed.trips import Booking, Shopper, journeys
from bookings.models import Search
from travelagent.sandbox import Size

RUNS = 40
WARM_UP = 3
GROWTH_RUNS = 7
AT_ONCE = 20
MEMORY_LIMIT = 700
MB = 10**6
VIEWS = (
    {"kind": "flight", "sort": "duration"},
    {"kind": "flight", "sort": "price", "0-airline": "UA", "0-stops": "0"},
    {"kind": "hotel", "sort": "price"},
)
REFINEMENTS = (
    *("cheaper", "later", "earlier", "nonstop only", "on United", "leave after 9am"),
    *("any airline", "a cheaper hotel", "with breakfast", "show me more flights"),
)


class Dates:
    """A busy route on days that have not been searched yet."""

    def __init__(self) -> None:
        self._days = ((out, home) for to, out, home in journeys() if to == "SFO")

    def flights(self) -> str:
        return "ORD to SFO, {} to {}, flights only".format(*next(self._days))

    def with_hotel(self) -> str:
        return "ORD to SFO, {} to {}, with a hotel".format(*next(self._days))


def measure(rig: Rig) -> list[Figure]:
    rig.restart_sandbox(Size.REAL)
    shopper, dates = Shopper(rig.start_all()), Dates()
    figures = [*_pages(rig, dates), _export(rig, shopper, dates)]
    usual_seconds, usual_offers = _search_time(rig, shopper, dates)
    rig.restart_sandbox(Size.HUGE)
    figures.append(_memory(rig, shopper, dates))
    seconds, offers = _search_time(rig, shopper, dates)
    name = f"A search of {offers:,} offers, against {usual_offers}"
    return [*figures, ratio_within(round(offers / usual_offers, 1), name, seconds, usual_seconds)]


def _pages(rig: Rig, dates: Dates) -> list[Figure]:
    browser = rig.browser(rig.processes["web"].url, session_of("traveler"))
    searches, views = [], []
    for _ in range(WARM_UP + RUNS):
        trip, seconds = search_on_the_page(browser, dates.with_hotel())
        searches.append(seconds)
        views += [_browse(browser, trip, view) for view in VIEWS]
    flights, rates = _last_count("flight"), _last_count("hotel")
    assert flights >= 600, flights
    assert rates >= 300, rates
    return [
        p95_under(0.8, f"Options of {flights} flights and {rates} rates", searches[WARM_UP:]),
        p95_under(0.15, "A sort or a filter", views[WARM_UP * len(VIEWS) :]),
    ]


def _browse(browser: httpx.Client, trip: str, view: dict[str, str]) -> float:
    headers = {"HX-Request": "true", "HX-Target": f"rows-{view['kind']}"}
    began = time.perf_counter()
    response = browser.get(f"{trip}results/", params=view, headers=headers)
    assert 'class="pick' in response.text, view
    return time.perf_counter() - began


def _export(rig: Rig, shopper: Shopper, dates: Dates) -> Figure:
    booking = _ask(shopper, dates.with_hotel())
    for words in REFINEMENTS:
        booking = shopper.rest(
            shopper.request("POST", f"{booking['id']}/messages/", {"message": words})
        )
    quoted = shopper.select(booking)
    assert quoted
    assert shopper.rest(shopper.confirm(quoted))["state"] == "confirmed"
    officer = rig.client(rig.processes["web"], "compliance")
    export = officer.get(f"/api/v1/bookings/{booking['id']}/audit/").raise_for_status()
    size = len(export.content) / MB
    return Figure("A trip's export, with ten refinements", f"{size:.2f} MB", "under 1 MB", size < 1)


def _search_time(rig: Rig, shopper: Shopper, dates: Dates) -> tuple[float, int]:
    """The worker's processor time, which leaves out the sandbox's."""
    worker, times = psutil.Process(rig.processes["conversation"].pid), []
    for _ in range(GROWTH_RUNS):
        began = sum(worker.cpu_times()[:2])
        _ask(shopper, dates.flights())
        times.append(sum(worker.cpu_times()[:2]) - began)
    return median(times), _last_count("flight")


def _memory(rig: Rig, shopper: Shopper, dates: Dates) -> Figure:
    worker = psutil.Process(rig.processes["conversation"].pid)
    before, searches = worker.memory_info().rss / MB, Search.objects.count()
    with ThreadPoolExecutor(AT_ONCE) as pool:
        messages = [{"message": dates.flights()} for _ in range(AT_ONCE)]
        asked = list(pool.map(lambda body: shopper.request("POST", "", body), messages))
    rig.wait_until_idle()
    assert all(shopper.read(booking)["options"] for booking in asked)
    assert Search.objects.count() == searches + AT_ONCE, "Some were shared, or made twice."
    time.sleep(2)  # The last task frees its memory after its booking is at rest.
    peak, after = _peak(worker), worker.memory_info().rss / MB
    return Figure(
        f"Worker, {AT_ONCE} searches of {_last_count('flight'):,} at once",
        f"{peak:.0f} MB at its peak ({before:.0f} before, {after:.0f} after)",
        f"under {MEMORY_LIMIT} MB",
        peak < MEMORY_LIMIT,
    )


def _peak(process: psutil.Process) -> float:
    """Linux's own high-water mark, which no sampling could miss."""
    lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) * 1024 / MB


def _ask(shopper: Shopper, message: str) -> Booking:
    booking = shopper.rest(shopper.request("POST", "", {"message": message}))
    assert booking["options"], booking["messages"][-1]["text"]
    return booking


def _last_count(kind: str) -> int:
    return len(Search.objects.filter(kind=kind).latest("pk").offers)
