"""Python's collector of cycles, whose usual pace suits only a process that must answer at once."""

import gc

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def collect_garbage_seldom() -> None:
    """Saves time in a process that reads many rounds, which are many small objects with few cycles among them."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
