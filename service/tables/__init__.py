"""Running tables: a command or a reading comes in, events are stored, a view goes out.

Start with `table.py`, which holds the lock and writes, and then `dispatch.py`, which decides each command.
"""
