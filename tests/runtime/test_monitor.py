import threading

from service.runtime.monitor import Monitor


def test_a_monitor_looks_again_after_a_look_that_failed(monkeypatch, caplog):
    monkeypatch.setattr("service.runtime.monitor.Monitor.look_every_s", 0.01)
    failures, looked = [OSError("Stale file handle")], threading.Event()

    class Unlucky(Monitor):
        def look(self):
            if failures:
                raise failures.pop()
            looked.set()

    monitor = Unlucky(None, None)
    monitor.start()
    try:
        assert looked.wait(10)
    finally:
        monitor.stop()
    assert "Stale file handle" in caplog.text
