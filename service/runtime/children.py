"""Work that runs in other processes, since one busy thread in the server slows every table.

A child is the command line itself, at low priority. It ends when the server does, however the server ends.
"""

import ctypes
import logging
import os
import signal
import subprocess
import sys
import threading

log = logging.getLogger(__name__)

KILLED = "The process that was making this was stopped, perhaps for want of memory. Try again, or ask for less."

_PARENT = "PITWATCH_PARENT"
_PR_SET_PDEATHSIG = 1
_RESTART_AFTER_S = 5


def end_with(parent_pid: int) -> None:
    """On Linux, has the kernel kill this process when its parent ends, `kill -9` included."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent_pid:
        sys.exit("The parent process has ended.")


def behave_as_child() -> None:
    if parent := os.environ.pop(_PARENT, None):
        end_with(int(parent))
        os.nice(10)


def command_line(*words: str) -> list[str]:
    # -P keeps a folder named `service` in the working directory from being imported instead of ours.
    return [sys.executable, "-P", "-m", "service.cli", *words]


def child_environment() -> dict[str, str]:
    return os.environ | {_PARENT: str(os.getpid()), "OPENBLAS_NUM_THREADS": "1", "PYTHONUTF8": "1"}


class Child:
    """A command that runs as long as the server does, and is started again if it ends."""

    def __init__(self, *words: str, secrets: dict[str, str] | None = None) -> None:
        self._words, self._environment = words, child_environment() | (secrets or {})
        self._stopping = threading.Event()
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._keeper = threading.Thread(target=self._keep, name=f"child {words[0]}", daemon=True)

    def start(self) -> None:
        self._keeper.start()

    def stop(self) -> None:
        with self._lock:
            self._stopping.set()
            if self._process:
                self._process.terminate()
        self._keeper.join(timeout=1)

    def _keep(self) -> None:
        while True:
            with self._lock:
                if self._stopping.is_set():
                    return
                # Its own process group, so that Ctrl-C reaches only the server, which then stops it.
                self._process = subprocess.Popen(
                    command_line(*self._words), stdin=subprocess.DEVNULL, env=self._environment, process_group=0
                )
            status = self._process.wait()
            if not self._stopping.is_set():
                log.error("`pitwatch %s` ended with status %s, and will be started again", self._words[0], status)
                self._stopping.wait(_RESTART_AFTER_S)
