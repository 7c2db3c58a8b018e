"""One thing that a restore undid."""

from typing import NamedTuple

from service.games.alerts import AlertKind


class RestoreLoss(NamedTuple):
    """A loss, as the alert that tells of it. One that names a table can reach a bundle, so it is only about play."""

    kind: AlertKind
    message: str
    table: str | None = None
