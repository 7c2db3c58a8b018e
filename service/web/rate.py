"""Limits on how fast requests may come. They stop a runaway program, and never one that only plays quickly."""

import threading
import time
from collections import Counter

from service.games.game import Refusal

WRONG_PASSWORDS_A_MINUTE = 30  # from one address
REQUESTS_A_SECOND = 2000  # from one person
SOCKET_EVENTS_A_SECOND = 500  # on one socket


class RateLimit:
    """Counts by key in fixed windows, forgetting everything as each ends, so memory stays flat."""

    def __init__(self, most: int, window_s: float, message: str) -> None:
        self._most = most
        self._window_s = window_s
        self._message = message
        self._counts: Counter[str] = Counter()
        self._ends_s = 0.0
        self._lock = threading.Lock()

    def spend(self, key: str, amount: int = 1) -> None:
        """Raises Refusal if the key has used up this window. An amount of 0 only asks."""
        with self._lock:
            now_s = time.monotonic()
            if now_s >= self._ends_s:
                self._counts.clear()
                self._ends_s = now_s + self._window_s
            if self._counts[key] >= self._most:
                raise Refusal("too_fast", self._message)
            self._counts[key] += amount


class RateLimits:
    def __init__(self) -> None:
        self.wrong_passwords = RateLimit(
            WRONG_PASSWORDS_A_MINUTE, 60, "Too many wrong passwords from here. Wait a minute."
        )
        self.requests = RateLimit(REQUESTS_A_SECOND, 1, f"More than {REQUESTS_A_SECOND} requests a second.")
        self.socket_events = RateLimit(
            SOCKET_EVENTS_A_SECOND, 1, f"More than {SOCKET_EVENTS_A_SECOND} events a second."
        )
