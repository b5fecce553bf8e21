"""A cache of bounded size."""

from collections import OrderedDict
from typing import TypeVar

_K = TypeVar("_K")
_V = TypeVar("_V")


class Recent(OrderedDict[_K, _V]):
    """A dict that keeps the `most` values that were last `put`. Threads may share it."""

    def __init__(self, most: int) -> None:
        super().__init__()
        self._most = most

    def put(self, key: _K, value: _V) -> _V:
        self.pop(key, None)
        self[key] = value
        if len(self) > self._most:
            self.popitem(last=False)
        return value
