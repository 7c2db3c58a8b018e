"""Puts a time limit on calls that have none of their own, such as a read from a network share that has hung."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

Result = TypeVar("Result")


class SilenceLimit:
    """Runs one piece of work at a time on another thread, and waits for as long as it shows progress."""

    def __init__(self, limit_s: float) -> None:
        self._limit_s = limit_s
        self._worker: threading.Thread | None = None
        self._heard_s = 0.0
        self._has_given_up = False

    def run(self, work: Callable[[], Result]) -> Result:
        """Gives what the work gives, or raises what it raises. Raises TimeoutError if it stays silent for too long."""
        self._heard_s = time.monotonic()
        self._wait()  # for earlier work that hung, or it might wake and overwrite what this work writes
        self._has_given_up = False
        outcome = Future[Result]()
        self._worker = threading.Thread(target=_settle, args=[outcome, work], name="replica", daemon=True)
        self._worker.start()
        self._wait()
        return outcome.result()

    def note_progress(self) -> None:
        """The work calls this whenever the other side answers. It ends work for which nobody is waiting any more."""
        if self._has_given_up:
            raise ConnectionAbortedError
        self._heard_s = time.monotonic()

    def _wait(self) -> None:
        while self._worker and self._worker.is_alive():
            left_s = self._heard_s + self._limit_s - time.monotonic()
            if left_s <= 0:
                self._has_given_up = True
                raise TimeoutError
            self._worker.join(left_s)


def _settle(outcome: Future[Result], work: Callable[[], Result]) -> None:
    try:
        outcome.set_result(work())
    except BaseException as error:  # noqa: BLE001 (the waiting thread raises it)
        outcome.set_exception(error)
