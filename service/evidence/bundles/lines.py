"""The lines of a bundle's `events.jsonl`. This is a stored format.

A line is read only if it is exactly as Pitwatch writes it. With a repeated key or another spelling, two programs could
see two different events in one line.
"""

from typing import Annotated

from msgspec import Meta, Raw, Struct, json

from service.ledger.entry import Entry

_Integer = Annotated[int, Meta(gt=-(10**18), lt=10**18)]


class _LineEvent(Struct):
    """An entry's body, with the bytes of its data kept as they are."""

    id: _Integer
    chain: str
    seq: _Integer
    epoch: _Integer
    round: _Integer | None
    type: str
    time_ms: _Integer
    actor: str
    supervisor: str
    data: Raw


class _EventLine(Struct, kw_only=True, omit_defaults=True):
    hash: str | None = None  # in format 1
    proof: str | None = None  # in format 2
    event: _LineEvent


class _TypeAndRound(Struct):
    type: str
    round: int | None


class _LineToFile(Struct):
    """As much of a line as is needed to index it."""

    event: _TypeAndRound


_DECODER = json.Decoder(_EventLine)
_INDEX_DECODER = json.Decoder(_LineToFile)


def line_of(proof: str, body: bytes) -> bytes:
    """Gives the line for an entry with this body."""
    return b'{"proof":"%b","event":%b}\n' % (proof.encode(), body)


def entry_in(line: bytes) -> Entry | None:
    """Gives a line's entry, with its proof in place of a hash, or None if Pitwatch would not have written the line."""
    try:
        parsed = _DECODER.decode(line)
        event = parsed.event
        data_json = str(event.data, "utf-8")
    except (ValueError, RecursionError):
        return None
    if json.encode(parsed) + b"\n" != line or (parsed.hash is None) == (parsed.proof is None):
        return None
    return Entry(
        event.id,
        event.chain,
        event.seq,
        event.epoch,
        event.round,
        event.type,
        event.time_ms,
        event.actor,
        event.supervisor,
        data_json,
        parsed.proof or parsed.hash or "",
    )


def type_and_round_in(line: bytes) -> tuple[str, int | None] | None:
    """Gives what a line is filed under, or None if it is no event. Only `entry_in` checks how it is spelled."""
    try:
        event = _INDEX_DECODER.decode(line).event
    except (ValueError, RecursionError):
        return None
    return event.type, event.round
