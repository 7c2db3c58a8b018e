"""Writes a result whole or not at all, so that a failure never leaves what looks like a shorter export."""

import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import IO

from hardware.whole_files import draft_in, put_in_place
from service.basics.errors import BadInput


@contextmanager
def output_to(path: Path | None) -> Iterator[IO[bytes]]:
    """Gives a file to write. If the block succeeds, it becomes the private file `path`, or goes to standard output."""
    try:
        if path and (path.is_file() or not path.exists()):
            target = path.resolve()
            with draft_in(target.parent) as draft:
                with draft.open("w+b") as file:
                    yield file
                put_in_place(draft, target)
        else:
            with tempfile.TemporaryFile() as spool:
                yield spool
                _copy_out(spool, path)
    except BrokenPipeError:
        raise
    except OSError as problem:
        raise BadInput(f"Cannot write {path or 'the output'}: {problem.strerror}") from None


def _copy_out(file: IO[bytes], pipe_or_device: Path | None) -> None:
    file.seek(0)
    if pipe_or_device:
        with pipe_or_device.open("wb") as target:
            shutil.copyfileobj(file, target)
    else:
        shutil.copyfileobj(file, sys.stdout.buffer)
        sys.stdout.buffer.flush()


def new_archive(file: IO[bytes]) -> zipfile.ZipFile:
    return zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1)


def add_member(archive: zipfile.ZipFile, name: str, blocks: Iterable[bytes], *, huge: bool = False) -> str:
    """Adds a member and gives its SHA-256. The member has no date, so the same content gives the same archive.

    Each block is compressed in another thread while the next is made. `huge` allows over 2 GB.
    """
    digest = sha256()
    with archive.open(name, "w", force_zip64=huge) as member, ThreadPoolExecutor(1) as compressor:
        writing = None
        for block in blocks:
            digest.update(block)
            if writing:
                writing.result()
            writing = compressor.submit(member.write, block)
        if writing:
            writing.result()
    return digest.hexdigest()
