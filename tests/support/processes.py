"""What Linux says about the service's processes."""

from contextlib import suppress
from pathlib import Path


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
