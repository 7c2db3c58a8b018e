"""Prometheus metrics. They count what any screen could see, and so tell nothing of cards or cases."""

import collections
import math
import time
from collections.abc import Iterator, Sequence

from flask import Flask, Response, g, request
from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from service.basics.clock import now_ms
from service.ledger.entry import Entry
from service.ledger.events.rounds import RoundClosed
from service.replica.own_folder import copy_status
from service.tables.table import Table
from service.web.context import ServiceParts

_BUCKETS_S = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)


class _FloorCollector(Collector):
    """Measures the tables, their devices and the ledger as they are when the metrics are asked for."""

    def __init__(self, parts: ServiceParts) -> None:
        self._parts = parts

    def collect(self) -> Iterator[Metric]:
        tables = self._parts.floor.tables.values()
        phases = GaugeMetricFamily("pitwatch_tables", "Tables in each phase", labels=["phase"])
        tables_in_phase = collections.Counter(table.shown.play["phase"] for table in tables)
        for phase, count in tables_in_phase.items():
            phases.add_metric([phase], count)
        labels = ["table", "device", "driver"]
        online = GaugeMetricFamily("pitwatch_device_online", "1 while a device's port is open", labels=labels)
        errors = CounterMetricFamily("pitwatch_device_errors", "Bad frames and runs of noise", labels=labels)
        for table in tables:
            for place, device in enumerate(table.devices, 1):
                online.add_metric([table.id, str(place), device.driver], device.online)
                errors.add_metric([table.id, str(place), device.driver], device.errors)
        yield from (phases, online, errors)
        failing = sum(table.fault is not None for table in tables)
        yield GaugeMetricFamily("pitwatch_tables_not_recording", "Tables whose last write failed", failing)
        yield GaugeMetricFamily("pitwatch_sockets", "Screens connected", len(self._parts.pusher.clients))
        ledger_bytes = self._parts.config.database.stat().st_size
        yield GaugeMetricFamily("pitwatch_ledger_bytes", "The ledger's size", ledger_bytes)
        if status := copy_status(self._parts.config):
            age_ms = status.age_ms(now_ms())
            age_s = math.inf if age_ms is None else age_ms / 1000
            yield GaugeMetricFamily("pitwatch_replica_age_seconds", "How old the copy in the replica is", age_s)


def install_metrics(app: Flask, parts: ServiceParts) -> None:
    registry = CollectorRegistry()
    app.extensions["metrics"] = registry
    ProcessCollector(registry=registry)
    registry.register(_FloorCollector(parts))
    rounds = Counter("pitwatch_rounds", "Rounds finished or voided", registry=registry)
    requests = Histogram(
        "pitwatch_request_seconds", "Time to answer", ["route", "status"], buckets=_BUCKETS_S, registry=registry
    )

    def count_rounds(_table: Table, entries: Sequence[Entry]) -> None:
        rounds.inc(sum(entry.type == RoundClosed.type for entry in entries))

    def start_timing() -> None:
        g.began_s = time.perf_counter()

    def stop_timing(response: Response) -> Response:
        if request.blueprint == "cases":  # the counts would tell a supervisor of a case that is kept from them
            return response
        route = request.url_rule.rule if request.url_rule else "none"
        requests.labels(route, response.status_code).observe(time.perf_counter() - g.began_s)
        return response

    parts.floor.listeners.append(count_rounds)
    app.before_request(start_timing)
    app.after_request(stop_timing)
