"""Long work, shared among the machine's cores."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from service.basics.errors import BadInput

Job = TypeVar("Job")
Result = TypeVar("Result")

_MOST_WORKERS = 3  # each takes some 60 MB, and the server may need a core too
_FEW_CYCLES = 100_000  # objects between collections: the work makes many small ones
_forked: list[ProcessPoolExecutor] = []


def _workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS)


def _begin_worker() -> None:
    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    gc.set_threshold(_FEW_CYCLES)
    bytes(16 << 20)  # once it has freed a block this large, glibc stops handing memory back between jobs
    threading.Thread(target=watch, daemon=True).start()


def in_order(work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
    """As `map`, in other processes and only a few jobs ahead. A single job is done here, at no cost.

    `work` is a module's own function. It, the jobs and the results are pickled. Unless they are `forked_early`,
    workers start afresh, since an SQLite connection must not cross a fork.
    """
    jobs = iter(jobs)
    first = list(islice(jobs, 2))
    if len(first) < 2 or _workers() < 2:
        yield from map(work, chain(first, jobs))
        return
    waiting = deque[Future[Result]]()
    with _pool(_workers()) as pool:
        for job in chain(first, jobs):
            waiting.append(pool.submit(work, job))
            if len(waiting) > _workers() + 1:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


@contextmanager
def meanwhile(work: Callable[[Job], Result], job: Job, *, is_long: bool) -> Iterator[Callable[[], Result]]:
    """Begins a long job in another process, and gives the call that waits for it. A short one is done at that call."""
    if not is_long or _workers() < 2:
        yield partial(work, job)
        return
    with _pool(1) as pool:
        yield pool.submit(work, job).result


@contextmanager
def forked_early(*modules: str) -> Iterator[None]:
    """For a command that has opened no database yet. Its workers start at once, and share what these modules load."""
    for module in modules:
        import_module(module)
    gc.set_threshold(_FEW_CYCLES)
    if _workers() < 2 or len([*Path("/proc/self/task").glob("*")]) != 1:  # another thread might hold a lock
        yield
        return
    gc.freeze()  # or a collection would copy every shared page
    with _pool(_workers(), "fork") as pool:
        pool.submit(int)  # the first job starts them all
        _forked.append(pool)
        try:
            yield
        finally:
            _forked.clear()


@contextmanager
def _pool(workers: int, start: str = "spawn") -> Iterator[ProcessPoolExecutor]:
    if _forked:
        yield _forked[0]
        return
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context(start), _begin_worker)
    try:
        yield pool
    except BrokenProcessPool:
        raise BadInput("A worker process was killed, perhaps for want of memory. Nothing was changed.") from None
    finally:
        pool.shutdown(cancel_futures=True)
