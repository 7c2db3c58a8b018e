"""Where a page of a long list starts."""

from flask import request
from pydantic import BaseModel

from service.evidence.selection import EventId


class Paging(BaseModel):
    before: EventId | None = None
    after: EventId | None = None


def paging() -> Paging:
    return Paging.model_validate(request.args.to_dict())
