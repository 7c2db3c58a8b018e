"""The parts of the running service, as routes reach them."""

from dataclasses import dataclass

from flask import current_app

from service.config.settings import Config
from service.ledger.ledger import Ledger
from service.ledger.staff import StaffLogins
from service.runtime.asking import Answerer
from service.tables.floor import Floor
from service.web.push import Pusher
from service.web.rate import RateLimits


@dataclass(frozen=True)
class ServiceParts:
    """What every route may use."""

    config: Config
    ledger: Ledger
    staff: StaffLogins
    floor: Floor
    pusher: Pusher
    rates: RateLimits
    sheets: Answerer  # reads and settles days on paper


def parts() -> ServiceParts:
    found: ServiceParts = current_app.extensions["pitwatch"]
    return found
