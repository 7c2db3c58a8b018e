"""Where a page of a long list starts."""

from flask import request
from pydantic import BaseModel

from service.evidence.selection import EventId


class Paging(BaseModel):
    """The entry before or after which a page starts. With neither, it is the newest page."""

    before: EventId | None = None
    after: EventId | None = None


def paging() -> Paging:
    """Gives the place that the request's address names."""
    return Paging.model_validate(request.args.to_dict())
