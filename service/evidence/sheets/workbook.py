"""Copies an XLSX workbook's cells into a CSV file, at a cost that is bounded by the workbook's size."""

import io
import signal
import zipfile
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import IO

from service.basics.errors import BadInput
from service.basics.processes import start_command
from service.evidence.archives import DAMAGE, room_in, too_much
from service.evidence.sheets.workbook_cells import DISK_FULL, TOO_MUCH

_OTHER_ZIPS = {
    "manifest.sig": "a bundle, not a hand sheet: `pitwatch verify` settles its rounds again",
    "content.xml": "an OpenDocument file: save it as .xlsx or .csv",
    "workbook.bin": "a binary .xlsb workbook: save it as .xlsx or .csv",
    "Document.iwa": "a Numbers file: export it as .xlsx or .csv",
}
_OVER_A_LIMIT = (TOO_MUCH, -signal.SIGABRT, -signal.SIGKILL)


def copy_workbook(path: Path, content: bytes, copy: IO[bytes]) -> None:
    """Writes a row to `copy` for each that holds something: its tab, its number, and then its cells."""
    room = _room_for(path, content)
    with start_command("read-workbook", str(room), stdin=PIPE, stdout=copy, stderr=DEVNULL) as reader:
        reader.communicate(content)
    if reader.returncode in _OVER_A_LIMIT:
        raise BadInput(f"{too_much(path)} A stray cell, far below or to the right of the rest, can cause this.")
    if reader.returncode == DISK_FULL:
        raise BadInput(f"{path} cannot be unpacked: the disk is full.")
    if reader.returncode:
        raise _damaged(path)


def _room_for(path: Path, content: bytes) -> int:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            names = {name.rpartition("/")[2] for name in archive.namelist()}
            for name, advice in _OTHER_ZIPS.items():
                if name in names:
                    raise BadInput(f"{path} is {advice}")
            return room_in(path, archive)
    except DAMAGE:
        raise _damaged(path) from None


def _damaged(path: Path) -> BadInput:
    return BadInput(f"{path} is damaged, or is not an XLSX workbook: open it, and save it again.")
