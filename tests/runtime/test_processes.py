"""The worker processes that share a command's long work."""

import os

from service.basics import processes


def test_a_worker_has_the_priority_of_the_command_that_waits_for_it(monkeypatch):
    monkeypatch.setattr(processes, "_worker_count", lambda: 2)
    with processes.run_in_background(os.nice, 0, is_long=True) as niceness:
        assert niceness() == os.nice(0)
