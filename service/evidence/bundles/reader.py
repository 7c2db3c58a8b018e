"""Opens a bundle or a checkpoint. Nothing is unpacked by name, and no event is held in memory."""

import re
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import contextmanager
from functools import cached_property
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import IO

import orjson
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import load_pem_public_key

from service.basics.errors import BadInput
from service.evidence.archives import DAMAGE, room_in
from service.evidence.bundles.lines import entry_in
from service.evidence.bundles.manifest import (
    EVENTS,
    HANDS,
    MANIFEST,
    PROOF,
    PUBLIC_KEY,
    RULES,
    SIGNATURE,
    VERSION,
    Discrepancy,
    Manifest,
)
from service.evidence.bundles.table_parts import digest_of_part, put_together
from service.evidence.bundles.unpacked import UnpackedEvents
from service.ledger.entry import Entry

_INSTEAD = "For a hand sheet, use `settle`; for a ledger, give its configuration as --config."
_BLOCK_BYTES = 1 << 18
_LARGEST_PART_BYTES = 16 << 20  # of a manifest or a line; a small file must not unpack to fill the memory
_LARGEST_KEY_BYTES = 1 << 16
_LITTER = re.compile(r"(^__MACOSX/(.*/)?\._[^/]*|(^|/)\.DS_Store)$")  # what a Mac adds to a ZIP file
_PEM = re.compile(rb"-----BEGIN PUBLIC KEY-----([^-]*)-----END PUBLIC KEY-----")


def is_bundle(path: Path) -> bool:
    """Whether a file is meant as a bundle. Being a ZIP file is not enough, since an XLSX workbook is one too."""
    if path.suffix.lower() == ".zip":
        return True
    try:
        if not path.is_file():
            return False
        with zipfile.ZipFile(path) as archive:
            return any(PurePosixPath(name).name == MANIFEST for name in archive.namelist())
    except DAMAGE:
        return False


def _members(archive: zipfile.ZipFile) -> list[tuple[str, str]]:
    """Gives each file's name in the bundle and in the archive. A bundle that was zipped again is inside a folder."""
    stored = [name for name in archive.namelist() if not name.endswith("/") and not _LITTER.search(name)]
    folder = next((name.removesuffix(MANIFEST) for name in stored if name.endswith(f"/{MANIFEST}")), "")
    inside = all(name.startswith(folder) for name in stored)
    return [(name.removeprefix(folder) if inside else name, name) for name in stored]


def public_key(pem: bytes, name: object) -> Ed25519PublicKey:
    """Reads a public key, which may have been pasted into an e-mail or saved as UTF-16 on its way."""
    pem = pem.replace(b"\0", b"")
    if b"PRIVATE KEY-----" in pem:
        raise BadInput(f"{name} is a private key, which only the venue should hold. Give its signing.key.pub.")
    if found := _PEM.search(pem):
        pem = b"-----BEGIN PUBLIC KEY-----\n%b\n-----END PUBLIC KEY-----\n" % re.sub(rb"[^\w+/=]", b"", found[1])
    try:
        key = load_pem_public_key(pem)
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PublicKey):
        raise BadInput(f"{name} is not an Ed25519 public key in PEM form, such as the venue's signing.key.pub.")
    return key


def read_key(path: Path) -> Ed25519PublicKey:
    try:
        with path.open("rb") as file:
            return public_key(file.read(_LARGEST_KEY_BYTES), path)
    except OSError as problem:
        raise BadInput(f"{path} cannot be read: {problem.strerror}") from None


def fingerprint(key: Ed25519PublicKey) -> str:
    """Gives a name for a key that is short enough to read over the telephone."""
    return sha256(key.public_bytes_raw()).digest()[:16].hex(":", 2)


class Bundle:
    """An open bundle or checkpoint, an `EventSource`. Call `check_signature` and `check_files` before trusting it."""

    def __init__(self, path: Path, archive: zipfile.ZipFile, scratch: IO[bytes]) -> None:
        self.path = path
        self._archive = archive
        self._scratch = scratch
        self._members = _members(archive)
        if {MANIFEST, EVENTS}.isdisjoint(dict(self._members)):
            raise BadInput(f"{path} is not a Pitwatch bundle: it has no {MANIFEST}.")
        self._signed = self.read(MANIFEST)
        try:
            fields = orjson.loads(self._signed)
            if isinstance(fields, dict) and isinstance(fields.get("version"), int) and fields["version"] > VERSION:
                raise BadInput(f"{path} was made by a newer Pitwatch. Upgrade to read it.")
            self.manifest = Manifest.model_validate(fields)
        except ValueError:
            raise Discrepancy(f"{path}: its manifest is damaged or was changed.") from None
        self.key = public_key(self.read(PUBLIC_KEY)[:_LARGEST_KEY_BYTES], f"{path}: {PUBLIC_KEY}")
        self.venue = self.manifest.venue
        self.as_of = self.manifest.as_of
        self.selection = self.manifest.selection
        self._table_parts = {digest_of_part(text): text for text in self.manifest.table_parts}

    def check_signature(self, trusted: Sequence[Ed25519PublicKey]) -> None:
        if trusted and self.key not in trusted:
            raise Discrepancy(f"{self.path} is signed with the key {fingerprint(self.key)}, which is not the venue's.")
        try:
            self.key.verify(self.read(SIGNATURE), self._signed)
        except InvalidSignature:
            raise Discrepancy(f"{self.path}: the signature does not match, so the manifest was changed.") from None

    def check_files(self) -> None:
        """Checks that every member is one that was signed, as it was signed."""
        listed = [EVENTS, RULES, HANDS] if self.manifest.kind == "bundle" else []
        if listed and self.manifest.has_trees:
            listed.append(PROOF)
        if sorted(name for name, _ in self._members) != sorted([*listed, MANIFEST, SIGNATURE, PUBLIC_KEY]):
            raise Discrepancy(f"{self.path}: files were added to it or taken from it.")
        for name in listed:
            if self._digest_of(name) != self.manifest.files.get(name):
                raise Discrepancy(f"{self.path}: {name} was changed after it was signed.")

    def _digest_of(self, name: str) -> str:
        if name == EVENTS:
            return self.events.sha256
        digest = sha256()
        for block in self._blocks(name):
            digest.update(block)
        return digest.hexdigest()

    @contextmanager
    def member(self, name: str) -> Iterator[IO[bytes]]:
        stored = dict(self._members).get(name)
        if not stored:
            raise Discrepancy(f"{self.path}: {name} is missing.")
        try:
            with self._archive.open(stored) as file:
                yield file
        except DAMAGE:
            raise Discrepancy(f"{self.path}: {name} is damaged.") from None

    def read(self, name: str) -> bytes:
        with self.member(name) as file:
            return file.read(_LARGEST_PART_BYTES)

    def proof(self) -> dict[str, list[bytes]]:
        """Gives, by chain, the digests of the nodes that stand for all that was left out, from left to right."""
        try:
            stored = orjson.loads(b"".join(self._blocks(PROOF)))
            proof = {chain: [bytes.fromhex(digest) for digest in digests] for chain, digests in stored.items()}
            if all(len(digest) == sha256().digest_size for digests in proof.values() for digest in digests):
                return proof
        except (ValueError, TypeError, AttributeError):
            pass
        raise Discrepancy(f"{self.path}: {PROOF} is damaged.")

    def _blocks(self, name: str) -> Iterator[bytes]:
        """Gives a member's whole lines, many at a time."""
        with self.member(name) as file:
            while block := file.read(_BLOCK_BYTES):
                rest_of_line = file.readline(_LARGEST_PART_BYTES)
                if len(rest_of_line) == _LARGEST_PART_BYTES:
                    raise Discrepancy(f"{self.path}: {name} is damaged.")
                yield block + rest_of_line

    @cached_property
    def events(self) -> UnpackedEvents:
        """The lines of its events, which are unpacked when they are first needed."""
        try:
            return UnpackedEvents(self._scratch, self._blocks(EVENTS))
        except OSError as problem:
            raise BadInput(
                f"{self.path} cannot be unpacked in {tempfile.gettempdir()}: {problem.strerror}. "
                "Set TMPDIR to a folder with more room."
            ) from None

    def entries(self, *types: str) -> Iterator[Entry]:
        """Gives the entries of these types, or all of them, in the order written."""
        lines = self.events.lines_of_types(types) if types else self.events.lines()
        yield from self._parsed(lines)
        if self.events.has_unreadable_line:  # it may have been one of those asked for
            raise self._unreadable_line()

    def round_entries(self, numbers: Set[int | None]) -> Iterator[Entry]:
        """Gives all that belongs to the rounds with these numbers, at any table."""
        return self._parsed(self.events.lines_of_rounds(numbers))

    def _parsed(self, lines: Iterable[bytes]) -> Iterator[Entry]:
        for line in lines:
            entry = entry_in(line)
            if entry is None:
                raise self._unreadable_line()
            try:
                whole = put_together(entry, self._table_parts)
            except (ValueError, TypeError, LookupError, AttributeError):
                raise Discrepancy(f"{self.path}: the rules in its manifest do not fit its events.") from None
            yield whole

    def _unreadable_line(self) -> Discrepancy:
        return Discrepancy(f"{self.path}: {EVENTS} has a line that is not an event.")


@contextmanager
def open_bundle(path: Path) -> Iterator[Bundle]:
    try:
        file = path.open("rb")
    except OSError as problem:
        raise BadInput(f"{path} cannot be read: {problem.strerror}") from None
    with file, tempfile.TemporaryFile() as scratch:
        if file.read(2) != b"PK":
            raise BadInput(f"{path} is not a Pitwatch bundle, which is a ZIP file. {_INSTEAD}")
        try:
            archive = zipfile.ZipFile(file)
        except DAMAGE:
            raise Discrepancy(f"{path} is damaged or was cut short.") from None
        room_in(path, archive)
        yield Bundle(path, archive, scratch)
