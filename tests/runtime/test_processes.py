"""The worker processes that share a command's long work."""

import os
import time

from service.basics import processes


def test_a_worker_has_the_priority_of_the_command_that_waits_for_it(monkeypatch):
    monkeypatch.setattr(processes, "_worker_count", lambda: 2)
    with processes.run_in_background(os.nice, 0, is_long=True) as niceness:
        assert niceness() == os.nice(0)


class SlowToPickle:
    def __reduce__(self):
        time.sleep(0.2)
        return int, ()


def test_a_background_job_is_taken_as_it_was_when_it_began(monkeypatch):
    monkeypatch.setattr(processes, "_worker_count", lambda: 2)
    job = {"first": SlowToPickle(), "second": 2}
    with processes.run_in_background(len, job, is_long=True) as length:
        time.sleep(0.1)
        job["third"] = 3  # as a game does when it caches a property
        assert length() == 2
