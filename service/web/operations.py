"""Routes for whoever runs the service."""

from flask import Blueprint

from service.games.game import Json
from service.web.access import public
from service.web.context import parts

operations = Blueprint("operations", __name__)


@operations.get("/healthz")
@public
def health() -> tuple[Json, int]:
    """200 once the service is ready, and 503 while the ledger cannot be written."""
    if any(table.fault for table in parts().floor.tables.values()):
        return {"error": {"code": "disk_failed", "message": "The ledger cannot be written."}}, 503
    return {"status": "ok"}, 200
