"""Pages and the sweeper with 100,000 bookings stored, against 10,000.

The smaller database is kept, with a web server of its own, so that the two can take turns.
"""

import time
from collections.abc import Callable
from functools import partial
from statistics import median

import httpx
from django.db import connection
from django.utils import timezone

from audit.models import BOOKING_PREFIX, Chain
from benchmarks import population
from benchmarks.speed.figures import Figure, ratio_within
from benchmarks.speed.rig import Rig
from benchmarks.speed.sessions import session_of
from bookings.engine import sweeper
from bookings.models import Booking
from tests.operations.layout import DATABASE
from tests.world import open_world
from travelagent.demo.people import PEOPLE

SMALL, LARGE = 10_000, 100_000
SMALL_DATABASE = "small"
LIMIT = 1.5
TURNS = 9
DUE = 100
PAGES = {
    "Home": ("traveler", "/"),
    "Trip": ("traveler", "/trips/{trip}/"),
    "Inbox": ("approver", "/approvals/"),
    "API list, a traveler's": ("traveler", "/api/v1/bookings/"),
    "API list, everyone's": ("travel_manager", "/api/v1/bookings/"),
    "Admin: dashboard": ("travel_manager", "/admin/"),
    "Admin: bookings": ("travel_manager", "/admin/bookings/booking/"),
    "Admin: Cases": ("travel_manager", "/admin/bookings/case/"),
    "Admin: audit trails": ("compliance", "/admin/audit/chain/"),
}

Timer = Callable[[], float]


def measure(rig: Rig) -> list[Figure]:
    with open_world(compact=True, ALLOWED_HOSTS=["testserver"], SECURE_SSL_REDIRECT=False) as world:
        samples = population.record_samples(world)
    sessions = {role: session_of(role) for role in PEOPLE}
    _fill(samples, SMALL)
    _copy_database(rig)
    _fill(samples, LARGE)

    large = rig.start_web().url
    rig.environment["DATABASE_URL"] = f"{rig.database.url.rpartition('/')[0]}/{SMALL_DATABASE}"
    small = rig.start_web().url
    own = Booking.objects.filter(traveler__email=PEOPLE["traveler"].email, state="confirmed")
    figures = []
    for name, (role, path) in PAGES.items():
        browsers = (rig.browser(url, sessions[role]) for url in (large, small))
        timers = (partial(_load, each, path.format(trip=own[0].pk)) for each in browsers)
        figures.append(_compare(name, *timers))
    for name, due in [("Sweeper, nothing due", 0), (f"Sweeper, {DUE} due", DUE)]:
        timers = (partial(_sweep, each, due) for each in (DATABASE, SMALL_DATABASE))
        figures.append(_compare(name, *timers))
    return figures


def _fill(samples: list[population.Sample], total: int) -> None:
    """Each booking also gets its row in the list of audit trails, though no events."""
    with connection.cursor() as cursor:
        # Checking the copies' foreign keys would take longer than writing them.
        cursor.execute("SET session_replication_role = replica")
    population.fill(samples, total)
    rows = Booking.objects.values_list("pk", "created_at", "state", "traveler")
    chains = (
        Chain(name=f"{BOOKING_PREFIX}{pk}", opened_at=at, state=state, traveler_id=traveler)
        for pk, at, state, traveler in rows
    )
    Chain.objects.bulk_create(chains, batch_size=population.BATCH, ignore_conflicts=True)
    with connection.cursor() as cursor:
        # Or autovacuum would do it in the middle of the measurement.
        cursor.execute("VACUUM ANALYZE")


def _copy_database(rig: Rig) -> None:
    _use_database("postgres")
    rig.sql.close()
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE DATABASE {SMALL_DATABASE} TEMPLATE {DATABASE}")
    _use_database(DATABASE)


def _use_database(name: str) -> None:
    connection.close()
    connection.close_pool()
    connection.settings_dict["NAME"] = name


def _compare(name: str, large: Timer, small: Timer) -> Figure:
    _warm_up, *turns = [(large(), small()) for _ in range(1 + TURNS)]
    return ratio_within(LIMIT, name, *map(median, zip(*turns, strict=True)))


def _load(browser: httpx.Client, path: str) -> float:
    return browser.get(path).raise_for_status().elapsed.total_seconds()


def _sweep(database: str, due: int) -> float:
    _use_database(database)
    sweeper.sweep()  # A new connection's first queries load the catalogue.
    newest = Booking.objects.filter(pk__in=Booking.objects.all()[:due])
    assert newest.update(next_run_at=timezone.now()) == due
    began = time.perf_counter()
    sweeper.sweep()
    seconds = time.perf_counter() - began
    assert not sweeper.take_due()
    newest.update(next_run_at=None)
    return seconds
