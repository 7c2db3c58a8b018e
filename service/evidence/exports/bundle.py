"""Writing a bundle or a checkpoint. The same ledger, selection and `as_of` give the same bytes.

A bundle holds each selected table's chain from its first event, since a chain proves nothing from the middle. The
selection's days, dealer and mode narrow the hand sheet, and what `report` and `scan` count from the bundle.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import IO, Literal
from zipfile import ZipFile

import orjson
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from service.basics.clock import utc_text
from service.basics.errors import BadInput
from service.config.settings import Config
from service.evidence.bundles.manifest import (
    EVENTS,
    HANDS,
    MANIFEST,
    PUBLIC_KEY,
    RULES,
    SIGNATURE,
    Head,
    Manifest,
    body_digest,
    line_of,
)
from service.evidence.csv_text import csv_blocks
from service.evidence.exports.hand_sheet import HandSheet
from service.evidence.exports.output import add_member, new_archive, output_to
from service.evidence.history import History
from service.evidence.selection import Selection
from service.evidence.snapshot import Snapshot, Venue
from service.evidence.trials import TRIAL_DECLARED, statements_of
from service.games.game import Json
from service.ledger.closed import ClosedRound
from service.ledger.entry import VENUE
from service.ledger.ledger import Ledger
from service.ledger.signing import signing_key

_BATCH_LINES = 10_000


class Contents:
    """What a bundle derives from its events. The rules are gathered while the hand sheet is made."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._spans: dict[str, list[Json]] = {}

    def hand_rows(self) -> Iterator[Sequence[str]]:
        return HandSheet(self._history).csv_rows(map(self._note_rules, self._history.closed()))

    def _note_rules(self, pair: tuple[Venue, ClosedRound]) -> tuple[Venue, ClosedRound]:
        closed = pair[1]
        spans = self._spans.setdefault(closed.table, [])
        if not spans or (spans[-1]["game"], spans[-1]["rules"]) != (closed.game, closed.rules):
            spans.append({"first_round": closed.number, "last_round": 0, "game": closed.game, "rules": closed.rules})
        spans[-1]["last_round"] = closed.number
        return pair

    def rules_json(self) -> bytes:
        return orjson.dumps(self._spans, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def write_bundle(file: IO[bytes], history: History, snapshot: Snapshot, key_path: Path) -> None:
    bounds, trial = history.sources[0].bounds, history.trial
    if trial and not statements_of(snapshot.entries(TRIAL_DECLARED), trial.name):
        raise BadInput(
            f"This bundle would end at event {snapshot.as_of}, before the trial {trial.name!r} was added, so it cannot "
            "name it. Choose the trial's tables and days instead, or wait until the delay on unturned cards has passed."
        )
    selection = history.selection.model_copy(update={"mode": history.mode, "as_of": None})
    manifest = _manifest("bundle", snapshot, selection, None if bounds.tables is None else bounds.has_table)
    contents, chains = Contents(history), {VENUE, *filter(bounds.has_table, snapshot.tables)}
    lines = (line_of(entry) for entry in snapshot.entries() if entry.chain in chains)
    blocks = iter(lambda: b"".join(islice(lines, _BATCH_LINES)), b"")
    with new_archive(file) as archive:
        files = {
            EVENTS: add_member(archive, EVENTS, blocks, huge=True),
            HANDS: add_member(archive, HANDS, csv_blocks(contents.hand_rows()), huge=True),
            RULES: add_member(archive, RULES, [contents.rules_json()]),
        }
        sign(archive, manifest.model_copy(update={"files": files}), key_path)


def sign_checkpoint(file: IO[bytes], snapshot: Snapshot, key_path: Path) -> None:
    with new_archive(file) as archive:
        sign(archive, _manifest("checkpoint", snapshot, Selection(), None), key_path)


def write_checkpoint(ledger: Ledger, config: Config, path: Path) -> None:
    """A signed note, of a kilobyte or two, of where every chain ends. It holds no card, so it can be sent anywhere."""
    with output_to(path) as file:
        sign_checkpoint(file, Snapshot(ledger, config), config.signing_key_path)


def sign(archive: ZipFile, manifest: Manifest, key_path: Path) -> None:
    key, text = signing_key(key_path), f"{manifest.model_dump_json(indent=2)}\n".encode()
    add_member(archive, MANIFEST, [text])
    add_member(archive, SIGNATURE, [key.sign(text)])
    add_member(archive, PUBLIC_KEY, [key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)])


def _manifest(
    kind: Literal["bundle", "checkpoint"], snapshot: Snapshot, selection: Selection, only: Callable[[str], bool] | None
) -> Manifest:
    tables = list(filter(only, snapshot.tables))
    ends = [next(snapshot.ledger.chain_back(VENUE, as_of=snapshot.as_of))]
    ends += [snapshot.last_closings[table] for table in tables if table in snapshot.last_closings]
    return Manifest(
        kind=kind,
        venue=snapshot.venue,
        as_of=snapshot.as_of,
        as_of_time=utc_text(snapshot.as_of_ms),
        selection=selection,
        tables=tuple(tables) if only else None,
        heads={entry.chain: Head(id=entry.id, seq=entry.seq, hash=entry.hash) for entry in ends},
        unchained={entry.id: (table, body_digest(entry)) for table in tables for entry in snapshot.unchained(table)},
    )
