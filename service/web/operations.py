"""Routes for whoever runs the service, or writes a program against it."""

import hmac

from flask import Blueprint, Response, current_app, g
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from service.games.game import Json, Refusal
from service.web.access import OFFICE, STAFF, allow, public, require_role, token_sent
from service.web.context import parts
from service.web.openapi import describe

operations = Blueprint("operations", __name__)


@operations.get("/healthz")
@public
def health() -> tuple[Json, int]:
    """200 once the service is ready, and 503 while the ledger cannot be written."""
    if any(table.fault and not table.out_of_service for table in parts().floor.tables.values()):
        return {"error": {"code": "disk_failed", "message": "The ledger cannot be written."}}, 503
    return {"status": "ok"}, 200


@operations.get("/metrics")
@public
def metrics() -> Response:
    """Prometheus metrics, for the configured `metrics_token`, a supervisor or an auditor."""
    expected = parts().config.metrics_token
    if not (expected and hmac.compare_digest(token_sent().encode(), expected.encode())):
        if g.user is None:
            raise Refusal("login_needed", "Send the configured metrics_token, or log in.")
        require_role(g.user, OFFICE)
    return Response(generate_latest(current_app.extensions["metrics"]), content_type=CONTENT_TYPE_LATEST)


@operations.get("/api/openapi.json")
@allow(*STAFF)
def openapi() -> Json:
    """This description."""
    return describe()
