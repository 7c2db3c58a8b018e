"""The pit's pages and their routes. Those under /api/pit/ serve our own pages, and are not public."""

from flask import Flask

from service.config.settings import Config
from service.ledger.ledger import Ledger
from service.supervision.board import Board
from service.supervision.shifts import Shifts
from service.supervision.trays import Trays
from service.surveillance.alert_history import AlertHistory
from service.tables.floor import Floor
from service.web.pit import alerts, chips, floor, handover, people
from service.web.pit.context import Office
from service.web.push import Pusher


def install_pit(app: Flask, config: Config, ledger: Ledger, tables: Floor, pusher: Pusher) -> Board:
    """Gives the worker that keeps the floor page live."""
    board = Board(config, ledger, tables, lambda: pusher.changed(floor.TOPIC))
    app.extensions["pit"] = Office(
        board, Trays(ledger, config.currency), Shifts(ledger), AlertHistory(ledger, board.alerts)
    )
    for module in (alerts, chips, floor, handover, people):
        app.register_blueprint(module.routes)
    return board
