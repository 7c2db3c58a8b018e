"""Adds up the day so far in another process. After a restart late in a busy day, that is many seconds of work."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import PIPE

from service.basics.processes import start_command
from service.supervision.takings import FloorTotals


class BacklogFailed(Exception):
    """The process that was adding up the day ended without a result."""


class Backlog:
    """A run of `pitwatch add-up`, which brings a copy of the takings up to date."""

    def __init__(self, database: Path, takings: FloorTotals) -> None:
        self._process = start_command("add-up", "--", str(database), stdin=PIPE, stdout=PIPE)
        self._waiter = ThreadPoolExecutor(1)
        self._output = self._waiter.submit(self._process.communicate, pickle.dumps(takings))

    @property
    def is_over(self) -> bool:
        return self._output.done()

    def result(self) -> FloorTotals:
        self._waiter.shutdown()
        if self._process.returncode:
            raise BacklogFailed(f"Adding up the day's rounds ended with status {self._process.returncode}.")
        output, _ = self._output.result()
        takings: FloorTotals = pickle.loads(output)
        return takings

    def end(self) -> None:
        self._process.kill()
        self._waiter.shutdown()
