"""Counts the threads that the server needs. Every socket and camera worker holds one while it is connected."""

from service.config.settings import Config

HTTP_THREADS = 48


def most_sockets(tables: int) -> int:
    """Counts each table's tablet, the sockets that it left behind on reconnecting, and the pit's screens."""
    return 3 * tables + 64


def threads_for(config: Config) -> int:
    return most_sockets(len(config.table_ids)) + sum(len(table.cameras) for table in config.tables) + HTTP_THREADS
