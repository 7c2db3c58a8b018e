"""Turns bytes into readings, with no I/O. Each protocol has a module, and is listed in `hardware.drivers`."""
