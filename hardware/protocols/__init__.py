"""Bytes in, readings out, with no I/O: one module for each protocol, listed in `hardware.drivers`."""
