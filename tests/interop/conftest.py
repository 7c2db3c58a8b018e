"""Pitwatch among real programs, all on loopback. `make interop` installs them and runs these; `make test` does not."""

import os
import signal
import subprocess
from contextlib import ExitStack, suppress

import pytest

from tools.harness.replica_servers import REPLICA_KINDS
from tools.harness.venue import Venue


@pytest.fixture
def venue_class():
    """The server is started from nothing, like every other program here."""
    return Venue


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


@pytest.fixture
def rclone_caches():
    """Tests that change a server's files behind its back override this."""
    return True


@pytest.fixture
def make_replica(tmp_path_factory, rclone_caches):
    """Makes an empty replica of a kind: "folder", "sftp", "openssh" or "s3". See tools/harness/replica_servers.py."""
    with ExitStack() as stack:

        def make(kind, **options):
            if kind in ("sftp", "s3"):
                options = {"caches": rclone_caches} | options
            return stack.enter_context(REPLICA_KINDS[kind](tmp_path_factory.mktemp(kind), **options))

        yield make


@pytest.fixture(params=["folder", "sftp", "s3"])
def replica(request, make_replica):
    """Each kind of replica in turn."""
    return make_replica(request.param)


@pytest.fixture(params=["sftp", "s3"])
def remote_replica(request, make_replica):
    """Each kind of replica that has a `link` to cut."""
    return make_replica(request.param)
