"""The real `travelagent demo`, from the checkout and from an installed wheel, and a browser."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

CHECKOUT = Path(__file__).resolve().parents[2]
TOOLS = Path(sys.executable).parent
FROM_SOURCE = [sys.executable, "manage.py"]
PATIENCE = 180
"""Seconds. Generous, since a first start migrates and loads the gazetteer."""
CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@dataclass(frozen=True)
class Demo:
    url: str
    sandbox_url: str

    def ledger(self, booking):
        """The suppliers' own records of one booking."""
        whole = httpx.get(f"{self.sandbox_url}/ledger", trust_env=False).json()
        return {
            section: [record for record in whole[section] if record["booking"] == booking]
            for section in ("flights", "hotels", "payments")
        }

    def disrupt(self, reference, **what):
        body = {"reference": reference, **what}
        httpx.post(f"{self.sandbox_url}/disruptions", json=body, trust_env=False).raise_for_status()

    def clear_faults(self):
        httpx.delete(f"{self.sandbox_url}/faults", trust_env=False).raise_for_status()

    def arm(self, operation, fault, **options):
        body = {"operation": operation, "fault": fault, **options}
        httpx.post(f"{self.sandbox_url}/faults", json=body, trust_env=False).raise_for_status()


@pytest.fixture(scope="session")
def chromium():
    executable = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    if executable is None:
        pytest.skip(f"None of {', '.join(CHROMIUM_NAMES)} is on the PATH.")
    return executable


# For one module at a time: Django refuses the database while Playwright's event loop is running.
@pytest.fixture(scope="module")
def browser(chromium):
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture
def page(browser):
    """Fails its test if a script raised."""
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE * 1000)
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert not errors


@pytest.fixture(scope="session")
def checkout(chromium, tmp_path_factory):
    with running_demo(FROM_SOURCE, tmp_path_factory.mktemp("checkout"), cwd=CHECKOUT) as demo:
        yield demo


@pytest.fixture
def own_demo(chromium, tmp_path):
    """For a test that changes what other tests would see."""
    with running_demo(FROM_SOURCE, tmp_path, cwd=CHECKOUT) as demo:
        yield demo


@pytest.fixture(scope="session")
def wheel(chromium, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    uv = shutil.which("uv", path=f"{TOOLS}{os.pathsep}{os.environ['PATH']}")
    assert uv, "uv builds the wheel. `make install` provides it."

    def run(*arguments):
        subprocess.run([uv, "--quiet", *arguments], cwd=folder, check=True)

    run("build", "--wheel", "--out-dir", folder, CHECKOUT)
    run("venv", "--python", sys.executable, "venv")
    run("pip", "install", "--python", "venv", *folder.glob("*.whl"))
    with running_demo([folder / "venv/bin/travelagent"], folder, cwd=folder) as demo:
        yield demo


@pytest.fixture(params=["checkout", "wheel"])
def demo(request):
    return request.getfixturevalue(request.param)


@contextmanager
def running_demo(command, folder, *options, cwd):
    # Nothing of the test run's own settings, database, model or import path may reach it.
    environment = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
    # The demo's own three seconds are too few on a machine that is busy with other tests.
    environment["SUPPLIER_TIMEOUT"] = environment["SEARCH_PATIENCE"] = str(PATIENCE)
    ready, log = folder / "data/demo.json", folder / "demo.log"
    arguments = [*command, "demo", "--port", "0", "--data-dir", ready.parent, *options]
    with (
        log.open("w") as output,
        subprocess.Popen(
            arguments, cwd=cwd, env=environment, stdout=output, stderr=subprocess.STDOUT
        ) as process,
    ):
        try:
            deadline = time.monotonic() + PATIENCE
            while not ready.exists():
                starting = process.poll() is None and time.monotonic() < deadline
                assert starting, f"The demo did not start:\n{log.read_text()}"
                time.sleep(0.1)
            addresses = json.loads(ready.read_text())
            yield Demo(addresses["url"], addresses["sandbox_url"])
        finally:
            process.terminate()
