"""Pitwatch among real programs, all on loopback. `make interop` installs them and runs these; `make test` does not."""

import os
import signal
import subprocess
from contextlib import suppress

import pytest


@pytest.fixture
def start_program(tmp_path):
    """Starts a program in the test's folder, and ends it and its children afterwards."""
    started = []

    def start(*command, **options):
        with (tmp_path / "programs.log").open("a") as log:
            options = {"stdout": log, "stderr": log, "cwd": tmp_path, "start_new_session": True} | options
            started.append(subprocess.Popen([*map(str, command)], **options))
        return started[-1]

    yield start
    for program in reversed(started):
        with suppress(ProcessLookupError):
            os.killpg(program.pid, signal.SIGKILL)
        program.wait()
