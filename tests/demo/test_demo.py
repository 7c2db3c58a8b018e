import time
import uuid

import pytest

from tests.support.demo import Demo
from tools.harness.venue import pitwatch, wait_for


@pytest.fixture
def demo(tmp_path):
    with Demo(tmp_path).running() as running:
        yield running.call


def test_the_demo_keeps_out_of_a_folder_that_is_not_its_own(tmp_path):
    (tmp_path / "config.yaml").write_text("tables: []")
    assert pitwatch("demo", "--keep", tmp_path).returncode == 2
    assert [file.read_text() for file in tmp_path.iterdir()] == ["tables: []"]


def test_a_newcomer_deals_a_round_and_sees_a_cheat_and_a_late_wager_caught(demo):
    def send(kind, **fields):
        return demo("/api/tables/T1/commands", {"id": str(uuid.uuid4()), "type": kind} | fields)

    demo("/api/demo/cheat", {"seated": True})
    demo("/api/demo/late-wager", {})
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

    def pictured():
        alerts = demo("/api/alerts?table=T7")["alerts"]
        return alerts and demo(f"/api/pit/cameras/T7/late-wagers/{alerts[0]['round']}")["late_wagers"]

    assert [(late["seat"], late["spot"]) for late in wait_for(pictured, "the late wager", 180)] == [(3, "ante")]

    def slowed():
        before = demo("/api/tables/T2")["round"]
        time.sleep(5)
        return demo("/api/tables/T2")["round"] == before

    wait_for(slowed, "the cheat's table to go back to a pace that can be watched", 180)
