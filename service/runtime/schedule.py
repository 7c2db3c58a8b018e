"""The base of the chores that the service does from time to time, each on a thread of its own."""

import threading
from abc import ABC, abstractmethod

from service.config.settings import Config
from service.ledger.ledger import Ledger


class Schedule(ABC):
    """A chore that repeats until the server stops. It may be cut off, so it must leave nothing that looks finished."""

    def __init__(self, config: Config, ledger: Ledger) -> None:
        self._config = config
        self._ledger = ledger
        self._stopping = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._keep_schedule, name=type(self).__name__, daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()

    @abstractmethod
    def _keep_schedule(self) -> None: ...
