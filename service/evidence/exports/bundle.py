"""Writes a bundle or a checkpoint. The same ledger, selection and `as_of` give the same bytes.

A bundle holds the events of its selection, and for all the others only the digests that complete its trees.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Literal
from zipfile import ZipFile

import orjson
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from service.basics.clock import utc_text
from service.basics.errors import BadInput
from service.config.settings import Config
from service.evidence.bundles.ledger_trees import LedgerTrees
from service.evidence.bundles.lines import line_of
from service.evidence.bundles.manifest import (
    EVENTS,
    HANDS,
    MANIFEST,
    PROOF,
    PUBLIC_KEY,
    RULES,
    SIGNATURE,
    VERSION,
    ChainHead,
    Manifest,
)
from service.evidence.bundles.trees import nodes_over, place_of
from service.evidence.csv_text import csv_blocks
from service.evidence.exports.extract import BundleExtract
from service.evidence.exports.hand_sheet import HandSheet
from service.evidence.exports.output import add_member, new_archive, output_to
from service.evidence.history import History
from service.evidence.selection import Selection
from service.evidence.snapshot import Snapshot, Venue
from service.evidence.trials import statements_of
from service.games.game import Json
from service.ledger.closed import ClosedRound
from service.ledger.digest_file import remembered_digests
from service.ledger.entry import VENUE, Entry
from service.ledger.events.reporting import TrialDeclared
from service.ledger.events.rounds import RoundCorrected
from service.ledger.ledger import Ledger
from service.ledger.signing import signing_key

_BATCH_LINES = 10_000
_CORRECTIONS_LISTED = 1000  # in a checkpoint, whose size must not follow the history


def indented_json(value: object) -> bytes:
    """Gives the bytes of one of a bundle's JSON members."""
    return orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


class DerivedFiles:
    """The hand sheet and the rules that a bundle derives from its events. Ask for the hand sheet first."""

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
        return indented_json(self._spans)


class _EventWriter:
    """Makes the lines of a bundle's events, and meanwhile gathers the proof for all that lies between them."""

    def __init__(self, trees: LedgerTrees, heads: dict[str, ChainHead], tables: Sequence[str]) -> None:
        self._trees = trees
        self._heads = heads
        self._tables = tables
        self._reached = dict.fromkeys(heads, 0)
        self._nodes: dict[str, list[str]] = {chain: [] for chain in heads}
        self.unchained: dict[int, tuple[str, str]] = {}
        self.table_parts: list[str] = []

    def line(self, entry: Entry) -> bytes:
        chain = entry.chain
        place = place_of(entry)
        if chain in self._heads and place <= self._heads[chain].seq:
            if place > self._reached[chain] + 1:
                self._pass_over(chain, place - 1)
            self._reached[chain] = place
        else:
            self.unchained[entry.id] = chain, self._trees.leaf(entry).hex()
        published, parts = self._trees.published(entry)
        self.table_parts += [text for table, text in parts.items() if table in self._tables]
        body = published.body
        return line_of(self._trees.proof(body), body)

    def _pass_over(self, chain: str, end: int) -> None:
        nodes = nodes_over(self._reached[chain], end)
        self._nodes[chain] += [self._trees.digest(chain, node).hex() for node in nodes]
        self._reached[chain] = end

    def proof_json(self) -> bytes:
        for chain, head in self._heads.items():
            self._pass_over(chain, head.seq)
        return indented_json(self._nodes)


def write_bundle(file: IO[bytes], history: History, snapshot: Snapshot, key_path: Path) -> None:
    selected = history.sources[0].filter
    trial = history.trial
    if trial and not statements_of(snapshot.entries(TrialDeclared.type), trial.name):
        raise BadInput(
            f"This bundle would end at event {snapshot.as_of}, before the trial {trial.name!r} was added, so it cannot "
            "name it. Choose the trial's tables and days instead, or wait until the delay on unturned cards has passed."
        )
    selection = history.selection.model_copy(update={"mode": history.mode, "as_of": None})
    extract = BundleExtract(history, snapshot)
    derived = DerivedFiles(history)
    with _trees_of(snapshot) as trees, new_archive(file) as archive:
        manifest = _manifest("bundle", snapshot, trees, extract.tables)
        events = _EventWriter(trees, manifest.heads, extract.tables)
        blocks = _in_blocks(map(events.line, extract.entries()))
        files = {
            EVENTS: add_member(archive, EVENTS, blocks, huge=True),
            PROOF: add_member(archive, PROOF, [events.proof_json()]),
            HANDS: add_member(archive, HANDS, csv_blocks(derived.hand_rows()), huge=True),
            RULES: add_member(archive, RULES, [derived.rules_json()]),
        }
        is_every_table = selected.tables is None and not selected.picks_rounds
        own = {
            "selection": selection,
            "tables": None if is_every_table else tuple(extract.tables),
            "unchained": events.unchained,
            "table_parts": tuple(events.table_parts),
            "files": files,
            "stated": extract.stated(),
        }
        sign(archive, manifest.model_copy(update=own), key_path)


def _in_blocks(lines: Iterator[bytes]) -> Iterator[bytes]:
    while block := b"".join(islice(lines, _BATCH_LINES)):
        yield block


def sign_checkpoint(file: IO[bytes], snapshot: Snapshot, key_path: Path) -> None:
    with _trees_of(snapshot) as trees, new_archive(file) as archive:
        unchained = [entry for table in snapshot.tables for entry in snapshot.unchained(table)]
        own = {
            "unchained": {entry.id: (entry.chain, trees.leaf(entry).hex()) for entry in unchained},
            "corrections": _latest_corrections(snapshot),
        }
        sign(archive, _manifest("checkpoint", snapshot, trees, snapshot.tables).model_copy(update=own), key_path)


def write_checkpoint(ledger: Ledger, config: Config, path: Path) -> None:
    """Writes a small signed note of where every chain ends. It holds no card, so it can be sent anywhere."""
    with output_to(path) as file:
        sign_checkpoint(file, Snapshot(ledger, config), config.signing_key_path)


def sign(archive: ZipFile, manifest: Manifest, key_path: Path) -> None:
    """Adds the manifest, its signature and the public key to an archive."""
    key = signing_key(key_path)
    text = f"{manifest.model_dump_json(indent=2)}\n".encode()
    add_member(archive, MANIFEST, [text])
    add_member(archive, SIGNATURE, [key.sign(text)])
    add_member(archive, PUBLIC_KEY, [key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)])


@contextmanager
def _trees_of(snapshot: Snapshot) -> Iterator[LedgerTrees]:
    with remembered_digests(snapshot.ledger.store.path) as remembered:
        yield LedgerTrees(snapshot.ledger, remembered)


def _latest_corrections(snapshot: Snapshot) -> dict[int, tuple[str, int]]:
    """Gives, by id, the table and round of the latest corrections to disclosable rounds."""
    last_rounds = {table: closing.round or 0 for table, closing in snapshot.last_closings.items()}
    latest = snapshot.ledger.latest(RoundCorrected.type, _CORRECTIONS_LISTED, before=snapshot.as_of + 1)
    corrections = {}
    for entry in reversed(latest):
        number = entry.round or 0
        if entry.id <= snapshot.as_of_at(entry.chain) and number <= last_rounds.get(entry.chain, 0):
            corrections[entry.id] = entry.chain, number
    return corrections


def _manifest(
    kind: Literal["bundle", "checkpoint"], snapshot: Snapshot, trees: LedgerTrees, tables: Sequence[str]
) -> Manifest:
    """Gives the part of a manifest that a bundle and a checkpoint have in common."""

    def head(last: Entry, entry_id: int, size: int, time_ms: int) -> ChainHead:
        peaks = trees.peaks(last.chain, size)
        return ChainHead(id=entry_id, seq=size, hash=trees.salted_hash(last, size), time_ms=time_ms, peaks=peaks)

    as_of = snapshot.as_of
    as_of_ms = snapshot.as_of_ms
    venues_last = next(snapshot.ledger.chain_back(VENUE, as_of=as_of))
    # The venue's head names the `as_of` event, so that it does not tell when the venue's chain last grew.
    heads = {VENUE: head(venues_last, entry_id=as_of, size=as_of, time_ms=as_of_ms)}
    for table in tables:
        if closing := snapshot.last_closings.get(table):
            heads[table] = head(closing, closing.id, closing.seq, closing.time_ms)
    return Manifest(
        version=VERSION,
        kind=kind,
        venue=snapshot.venue,
        as_of=as_of,
        as_of_time=utc_text(as_of_ms),
        selection=Selection(),
        tables=None,
        heads=heads,
        unchained={},
    )
