import os
import subprocess
import sys

import pytest


@pytest.fixture
def run_worker():
    """Starts `pitwatch camera run`, as on another machine."""
    workers = []

    def run(venue, video, token):
        command = [sys.executable, "-m", "service.cli", "camera", "run", "--url", venue.url, "--source", video]
        environment = os.environ | {"PITWATCH_CAMERA_TOKEN": token}
        workers.append(subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True))
        return workers[-1]

    yield run
    for worker in workers:
        worker.kill()
        worker.communicate()
