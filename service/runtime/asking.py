"""Keeps a command running to answer questions, where starting one for each would take longer than the answer.

The command starts when it is first asked, and ends when nobody asks. Its standard input is a two-way connection.
"""

import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe

import orjson

from service.basics.errors import BadInput
from service.basics.processes import KILLED, start_command
from service.games.game import Json, Refusal

_IDLE_S = 15 * 60
_LONGEST_S = 120
_MOST_WAITING = 4


def keep_answering(answer: Callable[[Json], Json]) -> None:
    """Answers an `Answerer`'s questions, until it hangs up or has asked none for a while."""
    server = Connection(sys.stdin.fileno())
    with suppress(EOFError):
        while server.poll(_IDLE_S):
            question = orjson.loads(server.recv_bytes())
            try:
                reply: Json = {"answer": answer(question)}
            except BadInput as problem:
                reply = {"problem": str(problem)}
            server.send_bytes(orjson.dumps(reply))


class Answerer:
    """Puts the server's questions, one at a time, to a `pitwatch WORDS` that calls `keep_answering`."""

    def __init__(self, *words: str) -> None:
        self._words = words
        self._queue = threading.Semaphore(_MOST_WAITING)
        self._asking = threading.Lock()
        self._child: tuple[subprocess.Popen[bytes], Connection] | None = None

    def ask(self, question: Json) -> Json:
        """Gives the command's answer, or raises the BadInput that the command raised."""
        if not self._queue.acquire(blocking=False):
            raise Refusal("busy", "Several people are waiting for figures already. Try again in a moment.")
        try:
            with self._asking:
                reply = self._exchange(question) or self._exchange(question)  # an idle command may just have ended
        finally:
            self._queue.release()
        if reply is None:
            raise Refusal("busy", KILLED)
        if "problem" in reply:
            raise BadInput(reply["problem"])
        return dict(reply["answer"])

    def close(self) -> None:
        with self._asking:
            self._end()

    def _exchange(self, question: Json) -> Json | None:
        """Gives the command's reply, or None if the command has ended."""
        connection = self._connect()
        try:
            connection.send_bytes(orjson.dumps(question))
            if connection.poll(_LONGEST_S):
                return dict(orjson.loads(connection.recv_bytes()))
        except (EOFError, OSError):
            self._end()
            return None
        self._end()
        raise Refusal("busy", f"That took more than {_LONGEST_S} seconds, so it was stopped. Ask for less.")

    def _connect(self) -> Connection:
        if self._child is None:
            ours, theirs = Pipe()
            with theirs:
                self._child = (start_command(*self._words, stdin=theirs.fileno()), ours)
        return self._child[1]

    def _end(self) -> None:
        if self._child:
            process, connection = self._child
            process.kill()
            process.wait()
            connection.close()
            self._child = None
