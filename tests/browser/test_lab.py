import json
import os
import shutil
import subprocess
import sys
import time

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

pytestmark = pytest.mark.browser

PATIENCE = 120


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """A demo of its own, since the lab refuses to run beside another booking."""
    folder = tmp_path_factory.mktemp("lab")
    environment = {"PATH": os.environ["PATH"]}
    command = [sys.executable, "manage.py", "demo", "--port", "0", "--data-dir", folder]
    with subprocess.Popen(command, env=environment) as process:
        try:
            deadline = time.monotonic() + PATIENCE
            while not (folder / "demo.json").exists():
                assert process.poll() is None, "The demo stopped."
                assert time.monotonic() < deadline, "The demo did not start."
                time.sleep(0.1)
            yield json.loads((folder / "demo.json").read_text())
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def open_lab(chromium, demo, role="traveler"):
    page = chromium.new_page(viewport={"width": 390, "height": 800})
    page.set_default_timeout(PATIENCE * 1000)
    page.goto(f"{demo['url']}/lab/")
    page.click(f"button[name=role][value={role}]")
    return page


def run(page, title):
    page.get_by_role("button", name=title).click()
    page.wait_for_selector(".lab-board[aria-busy=false]")


@pytest.mark.parametrize(
    ("title", "ours", "theirs", "step"),
    [
        ("Clean", "Booked as agreed", "Booked as agreed", "payment.capture: Done"),
        ("Hotel expires", "Nothing left behind", "Traveler stranded", "flight.cancel: Done"),
        ("Invented hotel", "Booked as agreed", "Showed an invented hotel", "verify_gate"),
        ("Price jump", "Booked as agreed", "Not what was agreed", "price_check"),
        ("Lost reply", "Booked as agreed", "Booked as agreed", "Looked up flight.ticket"),
        ("Void refused", "Handed to a person", "Traveler stranded", "flight.cancel: Refused"),
        ("Search storm", "Booked as agreed", "Booked, after 5 paid searches", "by the cache"),
    ],
)
def test_a_scenario_plays_out_on_a_phone(chromium, demo, title, ours, theirs, step):
    with open_lab(chromium, demo) as page:
        run(page, title)

        expect(page.locator(".lab-headline")).to_have_text([ours, theirs])
        expect(page.locator(".lab-moves").first).to_contain_text(step)
        expect(page.get_by_text("Not a language model")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert httpx.get(f"{demo['sandbox_url']}/faults", trust_env=False).json() == {"faults": []}


def test_a_run_is_shown_only_to_whoever_started_it(chromium, demo):
    with open_lab(chromium, demo) as page, open_lab(chromium, demo, "colleague") as other:
        run(page, "Clean")

        assert other.goto(page.url).status == 404
