"""The pit's pages and their routes. Those under /api/pit/ serve our own pages, and are not public."""

from contextlib import suppress

from flask import Flask

from service.config.settings import Config
from service.ledger.ledger import Ledger
from service.ledger.notes import Notes
from service.ledger.personal import PersonalFile
from service.ledger.store import DiskFailed
from service.supervision.board import FloorBoard
from service.supervision.counting import CountRecorder
from service.supervision.personal_monitor import PersonalFileMonitor
from service.supervision.shifts import Shifts
from service.supervision.tray_monitor import TrayMonitor
from service.supervision.tray_sessions import TraySessions
from service.surveillance.alert_history import AlertHistory
from service.surveillance.case_story import CaseStories
from service.surveillance.cases import Cases
from service.surveillance.directory import PlayerDirectory
from service.tables.floor import Floor
from service.web.pit import alerts, cases, chips, floor, handover, notes, people, players
from service.web.pit.context import PitParts
from service.web.push import Pusher


def install_pit(
    app: Flask, config: Config, ledger: Ledger, tables: Floor, pusher: Pusher
) -> tuple[FloorBoard, PersonalFileMonitor, TrayMonitor]:
    """Adds the pit's routes. Gives the workers that look after the floor page, the personal file and the trays."""
    board = FloorBoard(config, ledger, tables, lambda: pusher.changed(floor.TOPIC))
    alert_history = AlertHistory(ledger, board.alerts)
    personal = PersonalFile(config.database)
    erasable_notes = Notes(ledger)
    directory = PlayerDirectory(ledger, personal, erasable_notes, tables)
    all_cases = Cases(ledger, personal)
    monitor = PersonalFileMonitor(config, ledger, directory, erasable_notes, all_cases)
    with suppress(DiskFailed):
        monitor.look()  # before the first request, which must not be shown what was erased
    trays = TraySessions(ledger)
    tray_monitor = TrayMonitor(config, ledger, trays)
    app.extensions["pit"] = PitParts(
        board=board,
        trays=trays,
        counts=CountRecorder(ledger, trays),
        tray_monitor=tray_monitor,
        shifts=Shifts(ledger),
        alerts=alert_history,
        directory=directory,
        cases=all_cases,
        stories=CaseStories(ledger, all_cases, alert_history, config.currency),
        notes=erasable_notes,
    )
    for module in (alerts, cases, chips, floor, handover, notes, people, players):
        app.register_blueprint(module.routes)
    return board, monitor, tray_monitor
