"""The system's Chromium. Its headless shell is preferred, which draws the same pages with about half the work."""

import os
import shutil

_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


def launch_chromium(playwright):
    found = os.environ.get("PITWATCH_CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)
    assert found, "Chromium must be on PATH, or its path in PITWATCH_CHROMIUM."
    return playwright.chromium.launch(executable_path=found, args=["--disable-gpu", "--disable-quic"])
