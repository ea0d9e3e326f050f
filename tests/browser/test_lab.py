import sys

import httpx
import pytest
from playwright.sync_api import expect

from tests.assistant.model_server import ModelServer, error
from tests.browser.conftest import CHECKOUT, running_demo
from tests.lab.test_react import calling

pytestmark = pytest.mark.browser

PHONE = {"width": 390, "height": 800}


def sign_in(page, demo, role="traveler"):
    page.context.clear_cookies()
    page.goto(f"{demo.url}/lab/")
    page.click(f"button[name=role][value={role}]")
    page.wait_for_url(f"{demo.url}/lab/")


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
        (
            "Flight cancelled",
            "Rebooked on another flight",
            "Traveler stranded",
            "put the trip right",
        ),
        ("Search storm", "Booked as agreed", "Booked, after 5 paid searches", "Choose from the"),
    ],
)
def test_a_scenario_plays_out_on_a_phone(page, checkout, title, ours, theirs, step):
    page.set_viewport_size(PHONE)
    sign_in(page, checkout)

    run(page, title)

    expect(page.locator(".lab-headline")).to_have_text([ours, theirs])
    expect(page.locator(".lab-moves").first).to_contain_text(step)
    expect(page.get_by_text("Not a language model")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert httpx.get(f"{checkout.sandbox_url}/faults", trust_env=False).json() == {"faults": []}


def test_a_run_is_shown_only_to_whoever_started_it(page, checkout):
    sign_in(page, checkout)
    run(page, "Clean")
    address = page.url

    sign_in(page, checkout, "colleague")

    assert page.goto(address).status == 404


def test_with_a_model_the_baseline_is_a_react_agent_whose_words_stay_text(page, tmp_path):
    boast = calling("finish", {"message": "<b>All set!</b>", "trip_is_booked": True})
    with ModelServer(lambda request: boast if "tools" in request else error(500)) as server:
        model = ["OPENAI_MODEL=scripted", f"OPENAI_BASE_URL={server.base_url}"]
        command = ["env", *model, sys.executable, "manage.py"]
        with running_demo(command, tmp_path, cwd=CHECKOUT) as demo:
            sign_in(page, demo)
            run(page, "Clean")

    expect(page.get_by_label("Verdict on ReAct agent")).to_contain_text("Traveler stranded")
    expect(page.locator("blockquote").last).to_have_text("<b>All set!</b>")
