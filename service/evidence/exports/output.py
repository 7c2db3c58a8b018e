"""Writing a result whole or not at all, so that a failure never leaves what looks like a shorter export."""

import os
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

from service.basics.errors import BadInput


@contextmanager
def output_to(path: Path | None) -> Iterator[IO[bytes]]:
    """A file that becomes `path`, readable by its owner alone, or goes to standard output, if the block succeeds."""
    is_file = path is not None and (path.is_file() or not path.exists())
    try:
        with tempfile.TemporaryDirectory(dir=path.resolve().parent if path and is_file else None, prefix=".") as folder:
            draft = Path(folder, "draft")
            draft.touch(mode=0o600)
            with draft.open("w+b") as file:
                yield file
                file.seek(0)
                if path and is_file:
                    os.fsync(file.fileno())
                    draft.replace(path.resolve())
                elif path:  # a pipe or a device
                    with path.open("wb") as target:
                        shutil.copyfileobj(file, target)
                else:
                    shutil.copyfileobj(file, sys.stdout.buffer)
                    sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as problem:
        raise BadInput(f"Cannot write {path or 'the output'}: {problem.strerror}") from None


def new_archive(file: IO[bytes]) -> zipfile.ZipFile:
    return zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1)


def add_member(archive: zipfile.ZipFile, name: str, blocks: Iterable[bytes], *, huge: bool = False) -> str:
    """Gives the member's SHA-256. It carries no date, so the same content gives the same archive.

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
