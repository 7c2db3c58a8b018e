"""The ways in which a disk spoils an SQLite file. PITWATCH_DAMAGE_SCALE multiplies how many of them the tests try."""

import os
from pathlib import Path

SCALE = int(os.environ.get("PITWATCH_DAMAGE_SCALE", "1"))
PAGE = 4096


def flipped(content, at, bit=0):
    return content[:at] + bytes([content[at] ^ 1 << bit]) + content[at + 1 :]


def spoilt(content, older, random):
    """Gives a file with one piece of damage. `older` is the same file as it once was."""
    page = random.randrange(0, len(content), PAGE)

    def with_page(new):
        return content[:page] + new.ljust(PAGE, b"\0") + content[page + PAGE :]

    match random.randrange(10):
        case 0:
            return with_page(random.choice([b"", random.randbytes(PAGE)]))
        case 1:  # a write that went to the wrong place
            other = random.randrange(0, len(content), PAGE)
            return with_page(content[other : other + PAGE])
        case 2:  # a write that never happened
            return with_page(older[page : page + PAGE])
        case 3:
            return content[: random.choice([page, random.randrange(len(content))])]
        case 4 | 5:  # in a page's header or its pointers to rows, or in the file's header
            return flipped(content, page + random.randrange(120), random.randrange(8))
    in_use = [at for at in range(page, page + PAGE) if content[at]] or [page]
    return flipped(content, random.choice(in_use), random.randrange(8))


def lay(path, content):
    """Puts a file in a path's place, with no log."""
    for suffix in ("", "-wal", "-shm"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
    path.write_bytes(content)
