"""A real Chromium for the tests of pages. Use it with `from browser_fixtures import browser`."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"]


def on_path():
    return next(filter(None, map(shutil.which, NAMES)), None)


def succeeds(*command):
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0


def from_debian():
    if shutil.which("apt-get"):
        apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "-n", "apt-get"]
        if shutil.which(apt[0]) and succeeds(*apt, "update"):
            succeeds(*apt, "install", "-y", "--no-install-recommends", "chromium", "fonts-liberation")
    return on_path()


def from_playwright():
    return succeeds(sys.executable, "-m", "playwright", "install", "--no-shell", "chromium")


def find_chromium(playwright):
    own = playwright.chromium.executable_path
    found = on_path() or (Path(own).exists() and own) or from_debian() or (from_playwright() and own)
    if not found:
        pytest.fail("There is no Chromium on PATH, and neither apt-get nor Playwright could install one.")
    return found


_running = []


@pytest.fixture(scope="session")
def browser():
    # Each module that imports this fixture gets a copy of it, and a thread can run only one Playwright.
    if _running:
        yield _running[0]
        return
    with sync_playwright() as playwright:
        options = {"executable_path": find_chromium(playwright), "args": ["--disable-background-networking"]}
        _running.append(playwright.chromium.launch(**options))
        yield _running[0]
        _running.pop().close()


def serious_findings(page):
    """What axe holds to be serious or critical, as lines to read."""
    violations = Axe().run(page).response["violations"]
    return [
        f"{violation['id']}: {node['html'][:200]}"
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
