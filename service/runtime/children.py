"""Keeps a command running beside the server, such as the detectors or a camera's worker."""

import logging
import subprocess
import threading

from service.basics.processes import start_command

log = logging.getLogger(__name__)

_RESTART_AFTER_S = 5


class ChildProcess:
    """A command that runs as long as the server does, and is started again if it ends."""

    def __init__(
        self, *words: str, secrets: dict[str, str] | None = None, is_urgent: bool = False, stop_within_s: float = 1
    ) -> None:
        self._words = words
        self._secrets = secrets
        self._is_urgent = is_urgent
        self._stop_within_s = stop_within_s
        self._stopping = threading.Event()
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._thread = threading.Thread(target=self._keep_running, name=f"child {words[0]}", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        with self._lock:
            self._stopping.set()
            if self._process:
                self._process.terminate()
        self._thread.join(timeout=self._stop_within_s)

    def _keep_running(self) -> None:
        while True:
            with self._lock:
                if self._stopping.is_set():
                    return
                self._process = start_command(*self._words, secrets=self._secrets, is_urgent=self._is_urgent)
            status = self._process.wait()
            if not self._stopping.is_set():
                log.error("`pitwatch %s` ended with status %s, and will be started again", self._words[0], status)
                self._stopping.wait(_RESTART_AFTER_S)
