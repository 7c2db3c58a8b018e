"""A venue whose server is forked from a process that has loaded the service already.

Loading takes a second or two, and the tests start well over a hundred servers. All that follows the loading is as
usual: `pitwatch serve` reads the configuration, starts gunicorn, and runs its own children as commands.
"""

import multiprocessing
import os

from service.cli import main
from tools.harness.venue import Venue

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["tests.support.loaded_service"])


class ForkedVenue(Venue):
    def launch(self, *program, **options):
        """Forks the server, unless a test has a program or options of its own for it."""
        if program or options:
            return super().launch(*program, **options)
        self.log_path.touch()
        return _ForkedServer(self.config_path, self.log_path)


class _ForkedServer:
    """As much of `subprocess.Popen` as a venue needs. For more, override the fixture `venue_class`."""

    def __init__(self, config_path, log_path):
        self._process = _FORKS.Process(target=_serve, args=(config_path, log_path, dict(os.environ)), daemon=True)
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self):
        self._process.join()


def _serve(config_path, log_path, environment):
    os.setsid()
    os.environ.clear()
    os.environ.update(environment)
    with log_path.open("a") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    main(["serve", "--config", str(config_path)], prog_name="pitwatch")
