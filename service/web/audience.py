"""The reader of a request, and the audiences that it is checked against."""

from service.ledger.audience import Audiences, Reader, reader_of
from service.web.access import user
from service.web.context import parts


def reader() -> Reader:
    return reader_of(user(), parts().staff.holders)


def audiences() -> Audiences:
    return Audiences(parts().ledger, parts().config.card_delay)
