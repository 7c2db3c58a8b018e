import signal
import subprocess
import sys
import time
import uuid

import pytest
import requests

from service.demo.pit import PASSWORD
from tools.harness.venue import free_port, wait_for


@pytest.fixture
def demo(tmp_path):
    address = f"127.0.0.1:{free_port()}"
    command = [sys.executable, "-m", "service.cli", "demo", "--listen", address]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        http = requests.Session()
        http.trust_env = False

        def call(path, body=None):
            reply = http.request("GET" if body is None else "POST", f"http://{address}{path}", json=body, timeout=60)
            assert reply.ok, reply.text
            return reply.json()

        try:
            wait_for(lambda: call("/api/login", {"user": "supervisor", "password": PASSWORD}), "the demo", 120)
            yield call
        finally:
            server.send_signal(signal.SIGINT)
        said = server.stdout.read()
    assert (server.returncode, address in said, PASSWORD in said) == (0, True, True)


def test_a_newcomer_deals_a_round_and_sees_a_cheat_caught(demo):
    def send(kind, **fields):
        return demo("/api/tables/T1/commands", {"id": str(uuid.uuid4()), "type": kind} | fields)

    demo("/api/demo/cheat", {"seated": True})
    assert demo("/api/tables/T3")["round"] > 400

    wait_for(lambda: demo("/api/tables/T1")["devices"][0]["status"] == "online")
    for seat in (2, 5):
        send("wager", seat=seat, ante=1000, first3=0)
    demo("/api/demo/tables/T1/pull", {})
    assert send("decide", seat=2, decision="stand")["cards_read"] == 10
    demo("/api/demo/tables/T1/pull", {})
    view = send("reveal")
    assert (view["phase"], view["cards_read"]) == ("showdown", 11)

    def caught():
        return [alert for alert in demo("/api/alerts")["alerts"] if alert["kind"] == "knows_draw_card"]

    assert wait_for(caught, "the cheat's alert", 180)[0]["table"] == "T2"

    def slowed():
        before = demo("/api/tables/T2")["round"]
        time.sleep(5)
        return demo("/api/tables/T2")["round"] == before

    wait_for(slowed, "the cheat's table to go back to a pace that can be watched", 180)
