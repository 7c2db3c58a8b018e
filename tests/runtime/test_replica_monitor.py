"""What the pit and the metrics are told of the copy."""

import pytest

from service.basics.clock import MINUTE_MS, now_ms, steady_ms
from service.replica.own_folder import CopyStatus, OwnFolder
from service.runtime import replica_monitor
from service.runtime.replica_monitor import ReplicaMonitor


class Watched:
    def __init__(self, pit, monkeypatch):
        self.pit, self.later_ms, self.shutdowns = pit, 0, []
        monkeypatch.setattr(replica_monitor, "steady_ms", lambda: steady_ms() + self.later_ms)
        self.monitor = ReplicaMonitor(pit.config, pit.ledger, lambda: self.shutdowns.append(True))

    def hears(self, after_ms=0, **status):
        self.later_ms += after_ms
        OwnFolder(self.pit.config.database).write("status", CopyStatus(str(self.pit.config.replica), **status))
        self.monitor.look()

    def alerts(self):
        return [entry.event.message for entry in self.pit.ledger.entries("alert_raised")]

    def on_floor(self):
        self.pit.board.beat(now_ms())
        return self.pit.board.feed(lambda _: True)()["copy"]

    def metric(self):
        lines = self.pit.request("GET", "/metrics").text.splitlines()
        (line,) = [line for line in lines if line.startswith("pitwatch_replica_age_seconds")]
        return float(line.split()[1])


@pytest.fixture
def watched(make_pit, tmp_path, monkeypatch):
    return Watched(make_pit(f"replica: {tmp_path}/copy\n"), monkeypatch)


def test_the_floor_and_the_metrics_give_the_copys_age(watched):
    assert (watched.on_floor(), watched.metric()) == ({"age_ms": None, "behind": True}, float("inf"))
    watched.hears(as_of_ms=now_ms())
    assert not watched.on_floor()["behind"]
    watched.hears(as_of_ms=now_ms() - 120 * MINUTE_MS)
    assert watched.on_floor()["behind"]
    assert watched.on_floor()["age_ms"] // (60 * MINUTE_MS) == watched.metric() // 3600 == 2


def test_a_stuck_copy_does_not_look_fresh_when_the_clock_goes_back(watched):
    watched.hears(as_of_ms=now_ms() + 60 * MINUTE_MS)
    assert watched.on_floor()["behind"]


def test_each_time_that_the_copy_falls_behind_raises_one_alert(watched):
    for outage in (1, 2):
        watched.hears(as_of_ms=now_ms() + outage)
        stale = {"as_of_ms": now_ms() - 2 * MINUTE_MS, "problem": "No space left on device."}
        watched.hears(**stale)
        assert len(watched.alerts()) == outage - 1
        watched.hears(2 * MINUTE_MS, **stale)
        watched.hears(2 * MINUTE_MS, **stale)
        assert len(watched.alerts()) == outage
    assert "is 2 min old" in watched.alerts()[0]
    assert "No space left on device." in watched.alerts()[0]


def test_a_first_copy_is_given_longer(watched):
    watched.hears(10 * MINUTE_MS)
    assert watched.alerts() == []
    watched.hears(10 * MINUTE_MS)
    assert "no whole copy" in watched.alerts()[0]


def test_a_lasting_problem_raises_an_alert_though_the_ledger_is_copied(watched):
    watched.hears(as_of_ms=now_ms(), problem="A still was refused.", problem_since_ms=now_ms() - 2 * MINUTE_MS)
    assert "A still was refused." in watched.alerts()[0]


def test_a_replica_that_was_found_empty_raises_an_alert(watched):
    watched.hears(found_empty_ms=1)
    watched.hears(found_empty_ms=1)
    (alert,) = watched.alerts()
    assert "had lost the venue's copy" in alert


def test_a_server_that_was_replaced_shuts_down(watched):
    watched.hears(superseded="Another server has taken this venue over.")
    assert watched.shutdowns == [True]


def test_a_bucket_that_keeps_old_versions_raises_one_alert(watched):
    watched.hears(keeps_old_versions=True)
    watched.hears(keeps_old_versions=True)
    (alert,) = watched.alerts()
    assert "no erasure reaches" in alert
