"""Adds up the day so far in another process. After a restart late in a busy day, that is many seconds of work."""

import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

from service.ledger.ledger import Ledger
from service.runtime.children import behave_as_child, child_environment
from service.supervision.takings import Takings


class BacklogFailed(Exception):
    pass


class Backlog:
    def __init__(self, database: Path, takings: Takings) -> None:
        self._output = tempfile.TemporaryFile(dir=database.parent)  # noqa: SIM115  # closed by `end`
        with tempfile.TemporaryFile(dir=database.parent) as given:
            pickle.dump(takings, given)
            given.seek(0)
            command = [sys.executable, "-P", "-m", __name__, str(database)]
            self._child = subprocess.Popen(
                command, stdin=given, stdout=self._output, env=child_environment(), process_group=0
            )

    @property
    def is_over(self) -> bool:
        return self._child.poll() is not None

    def result(self) -> Takings:
        try:
            if status := self._child.wait():
                raise BacklogFailed(f"Adding up the day's rounds ended with status {status}.")
            self._output.seek(0)
            takings: Takings = pickle.load(self._output)
            return takings
        finally:
            self.end()

    def end(self) -> None:
        self._child.kill()
        self._child.wait()
        self._output.close()


def _add_up(database: Path) -> None:
    behave_as_child()
    takings = pickle.load(sys.stdin.buffer)
    with Ledger(database) as ledger:
        for _ in range(2):  # the second time, for what was played during the first
            takings.catch_up(ledger)
    pickle.dump(takings, sys.stdout.buffer)


if __name__ == "__main__":
    _add_up(Path(sys.argv[1]))
