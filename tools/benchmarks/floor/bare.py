"""The least that a server can do for a tap: one durable commit and one push. Pitwatch is measured against this."""

import asyncio
import os
import sqlite3
import subprocess
import sys
import threading
from itertools import count

from flask import Flask, request
from flask_socketio import SocketIO, emit, join_room

from tools.benchmarks.floor.screens import Tablet, session
from tools.harness.venue import free_port


def make_app(database):
    app = Flask(__name__)
    socketio = SocketIO(app, async_mode="threading")
    ledger, lock, numbers = sqlite3.connect(database, check_same_thread=False), threading.Lock(), count(1)
    ledger.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE events (body)")

    @socketio.on("watch")
    def watch(message):
        join_room(message["table"])
        emit("table", {"seq": 0})

    @app.post("/api/tables/<table>/commands")
    def command(table):
        with lock:
            with ledger:
                ledger.execute("INSERT INTO events VALUES (?)", [request.get_data()])
            socketio.emit("table", {"seq": next(numbers)}, to=table)
        return {}

    return app


async def bare_times_ms(folder, tables, pause_s, seconds):
    """Tap-to-screen times on the bare server, with as many sockets and as many actions a second as the real floor."""
    port = free_port()
    application = f"{__name__}:make_app({os.fspath(folder / 'bare.db')!r})"
    options = ["--no-control-socket", "--log-level=error", f"--threads={tables + 48}", f"--bind=127.0.0.1:{port}"]
    with subprocess.Popen([sys.executable, "-m", "gunicorn", *options, "--keep-alive=120", application]) as server:
        try:
            await asyncio.sleep(4)
            async with session(f"http://127.0.0.1:{port}") as http:
                tablets = [await Tablet(http, "", f"T{number}", None).connect() for number in range(tables)]
                tapping = [asyncio.create_task(_tap_for_ever(tablet, pause_s)) for tablet in tablets]
                await asyncio.sleep(seconds)
                for task in tapping:
                    task.cancel()
                for tablet in tablets:
                    await tablet.close()
        finally:
            server.terminate()
    return [taken for tablet in tablets for taken in tablet.times_ms]


async def _tap_for_ever(tablet, pause_s):
    tablet.pause_s = pause_s
    while True:
        await tablet.tap("tap")
