"""Writing a result whole or not at all, so that a failure never leaves what looks like a shorter export."""

import csv
import io
import os
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO

from service.errors import BadInput

_BATCH_ROWS = 1000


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


def csv_blocks(rows: Iterable[Sequence[str]]) -> Iterator[bytes]:
    rows = iter(rows)
    while batch := list(islice(rows, _BATCH_ROWS)):
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(batch)
        yield text.getvalue().encode()


def new_archive(file: IO[bytes]) -> zipfile.ZipFile:
    """Members written through `open` carry no date, so the same content gives the same bytes."""
    return zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
