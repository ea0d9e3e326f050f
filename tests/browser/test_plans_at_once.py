"""The demo's SQLite database serves several large writers at once."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import httpx
import pytest

from tests.browser.conftest import PATIENCE
from tests.browser.steps import first_day

pytestmark = pytest.mark.browser


def test_three_plans_at_once_are_all_made(own_demo, tmp_path):
    token = json.loads((tmp_path / "data/demo.json").read_text())["tokens"]["traveler"]
    start = first_day()
    out, onward, home = (f"{start + timedelta(days):%d %B}" for days in (0, 2, 4))

    def plan(city):
        message = f"Chicago to {city} on {out}, then New York on {onward}, home on {home}"
        booking = api.post("", json={"message": message}).raise_for_status().json()
        deadline = time.monotonic() + 3 * PATIENCE
        while booking["busy"] and time.monotonic() < deadline:
            time.sleep(0.5)
            booking = api.get(f"{booking['id']}/").raise_for_status().json()
        return booking

    with (
        httpx.Client(
            base_url=f"{own_demo.url.rstrip('/')}/api/v1/bookings/",
            headers={"Authorization": f"Bearer {token}"},
            timeout=PATIENCE,
        ) as api,
        ThreadPoolExecutor(3) as pool,
    ):
        bookings = list(pool.map(plan, ["Boston", "Denver", "Atlanta"]))

    assert all(booking["plans"] for booking in bookings)
    assert "database is locked" not in (tmp_path / "demo.log").read_text()
