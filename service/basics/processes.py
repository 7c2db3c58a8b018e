"""Starts every process of Pitwatch's own. Each ends with its parent, however that ends.

One busy thread in the server slows every table, so the server runs its heavy work as `pitwatch` commands, at low
priority. A command that has long work shares it among the machine's cores, with `parallel_map` or `run_in_background`.
Those workers have the command's own priority, since it waits for them.
"""

import ctypes
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, TypeVar

from service.basics.errors import BadInput
from service.basics.garbage import collect_garbage_seldom

Job = TypeVar("Job")
Result = TypeVar("Result")
Stream = IO[bytes] | int | None

KILLED = "The process that was making this was stopped, perhaps for want of memory. Try again, or ask for less."

_PARENT_VARIABLE = "PITWATCH_PARENT"
_NICENESS_VARIABLE = "PITWATCH_NICENESS"
_FILE_VARIABLE = "PITWATCH_HANDED_DOWN"
_PR_SET_PDEATHSIG = 1
_MFD_CLOEXEC = 1
_prctl = ctypes.CDLL(None).prctl  # found now, since looking for it just after a fork could wait for a lock for ever
_NICENESS = 10
_MOST_WORKERS = 3  # each takes some 60 MB, and the server may need a core too


def end_with(parent_pid: int) -> None:
    """Has the kernel kill this process when the thread that started it ends, even by `kill -9`."""
    _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent_pid:
        sys.exit("The parent process has ended.")


def hand_down(path: Path, text: str) -> None:
    """Has every command that this process starts take `text` for the file, whatever becomes of the file itself."""
    # In memory, since the text may hold passwords and the disk may be full. Some builds of Python lack os.memfd_create.
    descriptor = ctypes.CDLL(None).memfd_create(b"settings", _MFD_CLOEXEC)
    os.write(descriptor, text.encode())
    os.environ[_FILE_VARIABLE] = f"{descriptor}:{path}"


def text_handed_down(path: Path) -> str | None:
    """Gives the text that the parent process has handed down for a file, if any."""
    number, _, handed_path = os.environ.get(_FILE_VARIABLE, "").partition(":")
    if handed_path != str(path):
        return None
    return os.pread(int(number), os.fstat(int(number)).st_size, 0).decode()


def _descriptors_handed_down() -> list[int]:
    number, _, _ = os.environ.get(_FILE_VARIABLE, "").partition(":")
    return [int(number)] if number else []


def start_command(
    *words: str,
    stdin: Stream = subprocess.DEVNULL,
    stdout: Stream = None,
    stderr: Stream = None,
    secrets: Mapping[str, str] | None = None,
    is_urgent: bool = False,
) -> subprocess.Popen[bytes]:
    """Starts `pitwatch WORDS`, at low priority unless it is urgent.

    `secrets` go in its environment, since every user can read a command line.
    """
    environment = {_PARENT_VARIABLE: str(os.getpid()), "OPENBLAS_NUM_THREADS": "1", "PYTHONUTF8": "1"}
    environment[_NICENESS_VARIABLE] = "0" if is_urgent else str(_NICENESS)
    return subprocess.Popen(
        # -P keeps a folder named `service` in the working directory from being imported instead of ours.
        [sys.executable, "-P", "-m", "service.cli", *words],
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        env={**os.environ, **environment, **(secrets or {})},
        pass_fds=_descriptors_handed_down(),
        process_group=0,  # so that Ctrl-C reaches only the parent, which then stops its children
    )


def start_program(*words: str, folder: Path, environment: Mapping[str, str]) -> subprocess.Popen[bytes]:
    """Starts a program that is not Pitwatch's own, with a pipe for its errors. It ends with the calling thread."""
    return subprocess.Popen(
        words,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        cwd=folder,
        env=environment,
        preexec_fn=partial(end_with, os.getpid()),
        process_group=0,
    )


def begin_command() -> None:
    """Does the child's part of `start_command`. It leaves a command that a person started as it is."""
    parent_pid = os.environ.pop(_PARENT_VARIABLE, None)
    if parent_pid:
        end_with(int(parent_pid))
        os.nice(int(os.environ.pop(_NICENESS_VARIABLE, _NICENESS)))


def run_command(
    *words: str, stdout: Stream = subprocess.PIPE, timeout_s: float | None = None
) -> subprocess.CompletedProcess[str]:
    """Runs `pitwatch WORDS` to its end, or kills it at the timeout and raises `subprocess.TimeoutExpired`."""
    with start_command(*words, stdout=stdout, stderr=subprocess.PIPE) as process:
        try:
            output, errors = process.communicate(timeout=timeout_s)
        finally:
            process.kill()
    output = output or b""
    return subprocess.CompletedProcess(
        words, process.returncode, output.decode(errors="replace"), errors.decode(errors="replace")
    )


def parallel_map(work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
    """Works like `map`, but in other processes and only a few jobs ahead. A single job is done in this process.

    `work` must be a module's own function, since it is pickled along with the jobs and their results.
    """
    jobs = iter(jobs)
    first = list(islice(jobs, 2))
    workers = _worker_count()
    if len(first) < 2 or workers < 2:
        yield from map(work, chain(first, jobs))
        return
    waiting = deque[Future[Result]]()
    with _worker_pool(workers) as pool:
        for job in chain(first, jobs):
            waiting.append(pool.submit(work, job))
            if len(waiting) > workers + 1:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


@contextmanager
def run_in_background(work: Callable[[Job], Result], job: Job, *, is_long: bool) -> Iterator[Callable[[], Result]]:
    """Begins a long job in another process, and gives the call that waits for it. A short one is done at that call."""
    if not is_long or _worker_count() < 2:
        yield partial(work, job)
        return
    # The pool would pickle the job later, on another thread, while the caller may be changing it.
    pickled = pickle.dumps(partial(work, job))
    with _worker_pool(1) as pool:
        yield pool.submit(_call_pickled, pickled).result


def _call_pickled(pickled: bytes) -> Any:
    return pickle.loads(pickled)()


def _worker_count() -> int:
    return min(len(os.sched_getaffinity(0)), _MOST_WORKERS)


@contextmanager
def _worker_pool(workers: int) -> Iterator[ProcessPoolExecutor]:
    context = multiprocessing.get_context("spawn")  # an SQLite connection must not cross a fork
    pool = ProcessPoolExecutor(workers, context, initializer=_begin_worker, initargs=(os.getpid(),))
    try:
        yield pool
    except BrokenProcessPool:
        raise BadInput("A worker process was killed, perhaps for want of memory. Nothing was changed.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _begin_worker(parent_pid: int) -> None:
    end_with(parent_pid)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    collect_garbage_seldom()
