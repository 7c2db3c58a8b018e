"""A child that stays up to answer questions, where starting one for each would take longer than the answer.

Questions and answers are lines of JSON. The child is started when it is first asked, and leaves when nobody asks.
"""

import select
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

import orjson

from service.basics.errors import BadInput
from service.games.game import Json, Refusal
from service.runtime.children import KILLED, child_environment, command_line

_IDLE_S = 15 * 60
_LONGEST_S = 120
_MOST_WAITING = 4


def keep_answering(answer: Callable[[Json], Json]) -> None:
    """The child's side."""
    while select.select([sys.stdin], [], [], _IDLE_S)[0] and (line := sys.stdin.buffer.readline()):
        try:
            reply: Json = {"answer": answer(orjson.loads(line))}
        except BadInput as problem:
            reply = {"problem": str(problem)}
        sys.stdout.buffer.write(orjson.dumps(reply, option=orjson.OPT_APPEND_NEWLINE))
        sys.stdout.buffer.flush()


class Answerer:
    """The server's side, of `pitwatch WORDS`."""

    def __init__(self, *words: str) -> None:
        self._words = words
        self._queue, self._asking = threading.Semaphore(_MOST_WAITING), threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, question: Json) -> Json:
        """Raises the child's BadInput."""
        if not self._queue.acquire(blocking=False):
            raise Refusal("busy", "Several people are waiting for figures already. Try again in a moment.")
        try:
            with self._asking:
                line = self._exchange(question) or self._exchange(question)  # the child may just have left
        finally:
            self._queue.release()
        if not line:
            raise Refusal("busy", KILLED)
        reply: Json = orjson.loads(line)
        if "problem" in reply:
            raise BadInput(reply["problem"])
        return dict(reply["answer"])

    def _exchange(self, question: Json) -> bytes:
        process = self._process = self._process or subprocess.Popen(
            command_line(*self._words),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=child_environment(),
            process_group=0,
        )
        assert process.stdin and process.stdout
        with suppress(BrokenPipeError):
            process.stdin.write(orjson.dumps(question, option=orjson.OPT_APPEND_NEWLINE))
            process.stdin.flush()
            if select.select([process.stdout], [], [], _LONGEST_S)[0] and (line := process.stdout.readline()).endswith(
                b"\n"
            ):
                return line
        self._end()
        return b""

    def close(self) -> None:
        with self._asking:
            self._end()

    def _end(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            with suppress(BrokenPipeError):
                process.communicate()
