"""Whoever was seen longest ago is forgotten first, which bounds the memory and can only delay a finding."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class Recent(Generic[T]):
    def __init__(self, new: Callable[[], T], most: int) -> None:
        self._new, self._most = new, most
        self._kept: OrderedDict[Hashable, T] = OrderedDict()

    def __getitem__(self, key: Hashable) -> T:
        if (kept := self._kept.get(key)) is not None:
            self._kept.move_to_end(key)
            return kept
        self._kept[key] = kept = self._new()
        if len(self._kept) > self._most:
            self._kept.popitem(last=False)
        return kept
