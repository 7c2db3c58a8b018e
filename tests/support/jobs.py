"""For tests that ask a service in this process for many reports, exports or pages of the journal."""

import subprocess
from contextlib import contextmanager

import pytest

from tests.support.evidence import run


@contextmanager
def jobs_in_this_process():
    """Runs the service's jobs as the same commands, without a second of start-up each."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("service.web.jobs.run_command", _run_here)
        yield


def _run_here(*words, stdout, **_options):
    result = run(*words)
    stdout.write(result.stdout_bytes)
    stdout.flush()
    return subprocess.CompletedProcess(words, result.exit_code, stderr=result.stderr)
