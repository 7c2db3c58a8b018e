"""Logs go to standard error: one JSON object a line, or plain text on a terminal.

An exception is logged by its type and where it was raised. Its message is left out, as it could quote a face-down card.
"""

import logging
import sys
import threading
import traceback
from datetime import UTC, datetime

import orjson


class LogFormatter(logging.Formatter):
    """Writes a log record as one line, without any exception's message."""

    def __init__(self, *, plain: bool) -> None:
        super().__init__()
        self._plain = plain

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "source": record.name,
            "message": record.getMessage(),
        }
        if record.exc_info and record.exc_info[0]:
            frames = traceback.extract_tb(record.exc_info[2])
            line["error"] = record.exc_info[0].__name__
            line["where"] = " < ".join(f"{frame.filename}:{frame.lineno}" for frame in frames[::-1][:8])
        return "  ".join(line.values()) if self._plain else orjson.dumps(line).decode()


def log_to_stderr(level: int = logging.INFO) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(LogFormatter(plain=sys.stderr.isatty()))
    logging.basicConfig(level=level, handlers=[handler], force=True)
    threading.excepthook = _log_thread_failure


def _log_thread_failure(failure: threading.ExceptHookArgs) -> None:
    logging.getLogger("service").error("A thread failed", exc_info=failure.exc_value)
