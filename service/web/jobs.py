"""Runs a report or an export as the command line would, in another process, one at a time."""

import os
import re
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Sequence
from typing import IO

from flask import Response

from service.basics.errors import BadInput
from service.basics.processes import KILLED, run_command
from service.evidence.exports.downloads import Download
from service.games.game import Refusal
from service.web.context import parts

_MOST_WAITING = 6
_LONGEST_S = 15 * 60
_BLOCK_BYTES = 1 << 18
_REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; frame-ancestors 'none'"

_queue = threading.Semaphore(_MOST_WAITING)
_running = threading.Lock()


def run_job(*words: str, notes: list[str] | None = None) -> IO[bytes]:
    """Gives the standard output of `pitwatch WORDS --config ...`, as a private file that vanishes when it is closed.

    Pass users' text as `--option=text`, so that it cannot be taken for another option. What it says on standard
    error is added to `notes`.
    """
    if not _queue.acquire(blocking=False):
        raise Refusal("busy", "Several reports are already waiting. Try again in a minute.")
    config = parts().config
    try:
        output = tempfile.TemporaryFile(dir=config.database.parent)  # noqa: SIM115  # the response closes it
        with _running:
            job = run_command(*words, f"--config={config.path}", stdout=output, timeout_s=_LONGEST_S)
    except subprocess.TimeoutExpired:
        raise Refusal("busy", "That took too long. Choose fewer days, or use the command line.") from None
    except OSError as problem:
        raise Refusal("busy", f"The server cannot make that now: {problem.strerror}.") from None
    except ValueError:
        raise BadInput("A filter holds a character that cannot be used.") from None
    finally:
        _queue.release()
    if job.returncode == 2:
        raise BadInput(job.stderr.rpartition("Error: ")[2].strip())
    if job.returncode < 0:
        raise Refusal("busy", KILLED)
    job.check_returncode()
    if notes is not None:
        notes += job.stderr.splitlines()
    output.seek(0)
    return output


def as_page(report: IO[bytes]) -> Response:
    page = Response(_blocks(report), mimetype="text/html")
    page.headers["Content-Security-Policy"] = _REPORT_POLICY
    return page


def as_attachment(file: IO[bytes], words: Sequence[str], download: Download, start: bytes = b"") -> Response:
    """Sends `start` and then the file as a download, which is named after the venue and these words."""
    title = " ".join([parts().config.venue, *words])
    name = "-".join(re.findall(r"[A-Za-z0-9]+", title))[:150] + download.suffix
    response = Response(_blocks(file, start), mimetype=download.media_type)
    response.content_length = len(start) + os.fstat(file.fileno()).st_size
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response


def _blocks(file: IO[bytes], start: bytes = b"") -> Iterator[bytes]:
    with file:
        yield start
        while block := file.read(_BLOCK_BYTES):
            yield block
