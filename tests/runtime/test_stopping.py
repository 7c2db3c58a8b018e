"""A signal to stop may come at any moment."""

import sys
from contextlib import suppress

import pytest
import requests

from service.ledger.ledger import Ledger

# Signals the worker while it hands out a request, and so holds the lock that every thread pool needs.
SIGNALLED_IN_THE_MIDDLE = """
import os, signal
from concurrent.futures import ThreadPoolExecutor
from service.cli import main

adjust = ThreadPoolExecutor._adjust_thread_count

def adjust_and_signal(pool):
    if os.path.exists({trigger!r}):
        os.remove({trigger!r})
        signal.raise_signal(signal.{name})
        os.kill(os.getppid(), signal.{name})
    adjust(pool)

ThreadPoolExecutor._adjust_thread_count = adjust_and_signal
main()
"""


@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT"])
def test_a_signal_in_the_middle_of_handing_out_a_request_stops_the_service_cleanly(make_venue, name):
    venue = make_venue()
    trigger = venue.folder / "signal-now"
    venue.start([sys.executable, "-c", SIGNALLED_IN_THE_MIDDLE.format(trigger=str(trigger), name=name)])
    trigger.touch()
    with suppress(requests.RequestException):
        venue.get("/healthz", None, timeout=20)
    assert venue.server.wait(60) == 0
    with Ledger(venue.config.database) as ledger:
        assert ledger.entry(ledger.last_id()).type == "service_stopped"
