import signal
import subprocess
import sys
from contextlib import contextmanager

import requests

from service.demo.pit import PASSWORD
from tools.harness.venue import free_port, wait_for


class Demo:
    def __init__(self, folder, *options):
        self.address, self._folder, self._options = f"127.0.0.1:{free_port()}", folder, options
        self.url = f"http://{self.address}"
        self._http = requests.Session()
        self._http.trust_env = False

    def call(self, path, body=None):
        """As the supervisor."""
        reply = self._http.request("GET" if body is None else "POST", self.url + path, json=body, timeout=60)
        assert reply.ok, reply.text
        return reply.json()

    @contextmanager
    def running(self):
        command = [sys.executable, "-m", "service.cli", "demo", "--listen", self.address, *self._options]
        with subprocess.Popen(command, cwd=self._folder, stdout=subprocess.PIPE, text=True) as server:
            try:
                wait_for(lambda: self.call("/api/login", {"user": "supervisor", "password": PASSWORD}), "the demo", 120)
                yield self
            finally:
                server.send_signal(signal.SIGINT)
            said = server.stdout.read()
        assert (server.returncode, self.address in said, PASSWORD in said) == (0, True, True)
