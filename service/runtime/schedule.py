"""The service's chores: short commands that it has run from time to time, each in a process of its own."""

import subprocess
import threading
from abc import ABC, abstractmethod

from service.config.settings import Config
from service.ledger.ledger import Ledger
from service.runtime.children import child_environment, command_line


class Schedule(ABC):
    """A command under way ends with the server, so it must leave nothing that looks finished."""

    def __init__(self, config: Config, ledger: Ledger) -> None:
        self._config, self._ledger = config, ledger
        self._stopping = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._keep_schedule, name=type(self).__name__, daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()

    @abstractmethod
    def _keep_schedule(self) -> None: ...

    def _run(self, *words: str) -> subprocess.CompletedProcess[str]:
        command = command_line(*words, f"--config={self._config.path}")
        return subprocess.run(command, capture_output=True, text=True, env=child_environment(), process_group=0)
