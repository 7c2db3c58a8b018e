"""A real Pitwatch in a folder: its configuration, people, server process and simulated shoes."""

import os
import signal
import socket
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from http.cookiejar import DefaultCookiePolicy
from pathlib import Path

import requests
import socketio
from werkzeug.security import generate_password_hash

from hardware.simulators import BeeTekShoe, PseudoTerminal
from service.config.settings import load_config
from service.ledger.ledger import Ledger
from service.ledger.people import People, Person
from tools.harness.previews import give_by_api

PASSWORD = "green baize and brass"
PEOPLE = {
    "dealer": "dealer",
    "dealer2": "dealer",
    "supervisor": "supervisor",
    "supervisor2": "supervisor",
    "surveillance": "surveillance",
    "auditor": "auditor",
}
TABLES = """
tables:
  - {id: T1, game: three_card_draw, devices: [{driver: beetek, port: T1.shoe}]}
  - {id: T2, game: three_card_draw}
"""


def wait_for(probe, what="a condition", timeout_s=60):
    deadline = time.monotonic() + timeout_s
    while time.monotonic() < deadline:
        with suppress(requests.ConnectionError):
            if found := probe():
                return found
        time.sleep(0.01)
    raise AssertionError(f"gave up waiting for {what}")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def pitwatch(*words, **options):
    command = [sys.executable, "-m", "service.cli", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, **options)


class Venue:
    """`settings` is YAML. A device whose port is in the folder gets a pseudo-terminal there: `ports[table]`."""

    def __init__(self, folder: Path, settings=TABLES):
        self.folder, self.config_path, self.log_path = folder, folder / "config.yaml", folder / "service.log"
        if "backups" not in settings:  # or each start would wait on one more process
            settings = f"backups: off\n{settings}"
        self.config_path.write_text(f"listen: 127.0.0.1:{free_port()}\n{settings}")
        self.config = load_config(self.config_path)
        self.url = f"{'https' if self.config.tls else 'http'}://{self.config.listen}"
        self.ports = {
            table.id: PseudoTerminal(Path(table.devices[0].port))
            for table in self.config.tables
            if table.devices and Path(table.devices[0].port).parent == folder
        }
        self.http, self.server, self._tokens, self._sockets = requests.Session(), None, {}, []
        self.http.trust_env = False
        self.http.cookies.set_policy(DefaultCookiePolicy(allowed_domains=[]))  # or the last login would be everyone's
        quick_hash = generate_password_hash(PASSWORD, "pbkdf2:sha256:1")
        with Ledger(self.config.database, create=True) as ledger:
            for name, role in PEOPLE.items():
                People(ledger.store).save(Person(name, role, quick_hash))

    def launch(self, program=(sys.executable, "-m", "service.cli"), **options):
        """Gives the server's process, which leads a session of its own and writes to the log."""
        with self.log_path.open("a") as log:
            command = [*program, "serve", "--config", self.config_path]
            return subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True, **options)

    def start(self, *program, **options):
        """Launches the server, and waits until it answers and its shoes are online."""
        began_s = time.monotonic()
        self.server = self.launch(*program, **options)

        def ready():
            assert self.server.poll() is None, self.log_path.read_text()
            return self.get("/healthz", None).ok

        wait_for(ready, "the service")
        self.ready_after_s = time.monotonic() - began_s
        for table in self.ports:
            self.wait_until(lambda view: view["devices"][0]["status"] == "online", table)
        return self

    def kill(self):
        """Ends the service at once, as a power cut would."""
        if server := self.server:
            self.server = None
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)
            server.wait()
            wait_for(self.is_down, "the port to close")

    def is_down(self):
        with socket.socket() as probe:
            return probe.connect_ex(self.config.listen) != 0

    def close(self):
        self.kill()
        for client in self._sockets:
            client.disconnect()
        for port in self.ports.values():
            port.close()
        self.http.close()

    def cli(self, *words, **options):
        return pitwatch(*words, "--config", self.config_path, **options)

    def log_in(self, who):
        reply = self.post("/api/login", {"user": who, "password": PASSWORD}, None)
        assert reply.ok, reply.text
        return reply.json()["token"]

    def token(self, who):
        if who not in self._tokens:
            self._tokens[who] = self.log_in(who)
        return self._tokens[who]

    def forget_logins(self):
        self._tokens.clear()

    def request(self, method, path, who, headers=None, **options):
        login = {"Authorization": f"Bearer {self.token(who)}"} if who else {}
        options = {"timeout": 120, "allow_redirects": False} | options
        return self.http.request(method, self.url + path, headers=login | (headers or {}), **options)

    def get(self, path, who="supervisor", **options):
        return self.request("GET", path, who, **options)

    def post(self, path, body, who="supervisor", **options):
        return self.request("POST", path, who, json=body, **options)

    def view(self, table="T1", who="dealer"):
        return self.get(f"/api/tables/{table}", who).json()

    def wait_until(self, holds, table="T1"):
        return wait_for(lambda: holds(view := self.view(table)) and view, f"a change at {table}")

    def attempt(self, kind, /, table="T1", who="dealer", **fields):
        return self.post(f"/api/tables/{table}/commands", {"id": str(uuid.uuid4()), "type": kind} | fields, who)

    def send(self, kind, /, table="T1", who="dealer", **fields):
        """Gives a command that must succeed."""
        view = give_by_api(lambda path, body: self.post(path, body, who).json(), table, kind, fields)
        assert "error" not in view, view
        return view

    def pull(self, cards, table="T1"):
        """Pulls cards, given as `"As Td"`, from a table's Bee-Tek shoe, and waits until each is recorded."""
        for card in cards.split():
            seq = self.view(table)["seq"]
            self.ports[table].write(BeeTekShoe().pull(card))
            self.wait_until(lambda view, seq=seq: view["seq"] > seq, table)

    def play_round(self, table="T1", finish=True):
        """Seat 1 stands on a straight and wins 60.00; seat 2 folds and loses 10.00."""
        self.send("wager", table, seat=1, ante=1000, first3=500)
        self.send("wager", table, seat=2, ante=1000, first3=0)
        self.pull("5h 6d 7c Qs Jh 3d Kd 9s 4c 2h", table)
        self.send("decide", table, seat=1, decision="stand")
        self.send("decide", table, seat=2, decision="fold")
        showdown = self.send("reveal", table)
        return self.send("finish", table) if finish else showdown

    def connect(self, who, **options):
        """A Socket.IO client. What it is sent gathers in `client.received`, as (event, message)."""
        client = socketio.Client(reconnection=False, http_session=self.http, handle_sigint=False)
        client.received = []
        client.on("*", lambda event, message: client.received.append((event, message)))
        options = {"auth": who and {"token": self.token(who)}, "transports": ["websocket"]} | options
        client.connect(self.url, wait_timeout=30, **options)
        self._sockets.append(client)
        return client
