"""What Linux says about the service's processes."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


def children_of(pid):
    children = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):  # it ended meanwhile
            if int(stat.read_text().rpartition(")")[2].split()[1]) == pid:
                children.append(int(stat.parent.name))
    return children


def worker_of(master_pid):
    (worker,) = children_of(master_pid)
    return worker


def family_of(pid):
    return [pid, *(member for child in children_of(pid) for member in family_of(child))]


class Usage(NamedTuple):
    memory_mb: int = 0  # resident, with shared pages counted in every process that maps them
    threads: int = 0
    descriptors: int = 0


def usage_of(pid):
    try:
        status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
        descriptors = sum(1 for _ in Path(f"/proc/{pid}/fd").iterdir())
        return Usage(int(status["VmRSS"].split()[0]) * 1024 // 10**6, int(status["Threads"]), descriptors)
    except (OSError, KeyError):  # it ended meanwhile
        return Usage()


def own_share_mb(pid):
    """Resident memory, with each shared page divided among the processes that map it."""
    try:
        return int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("\nPss:")[1].split()[0]) * 1024 / 10**6
    except (OSError, IndexError):  # it ended meanwhile
        return 0
