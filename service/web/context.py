"""The parts of the running service, as routes reach them."""

from dataclasses import dataclass

from flask import current_app

from service.config.settings import Config
from service.ledger.ledger import Ledger
from service.ledger.staff import Staff
from service.runtime.asking import Answerer
from service.tables.floor import Floor
from service.web.push import Pusher
from service.web.rate import Rates


@dataclass(frozen=True)
class Parts:
    config: Config
    ledger: Ledger
    staff: Staff
    floor: Floor
    pusher: Pusher
    rates: Rates
    sheets: Answerer  # reads and settles days on paper


def parts() -> Parts:
    found: Parts = current_app.extensions["pitwatch"]
    return found
