"""A bound on what untrusted code may send, counted as the memory that it would take once parsed."""

# An empty list is two bytes of JSON and some sixty of memory.
_PER_VALUE = 64


class ByteBudget:
    def __init__(self, size: int) -> None:
        self._size = self._left = size

    def renew(self) -> None:
        self._left = self._size

    def covers(self, data: bytes = b"", overhead: int = 0) -> bool:
        """Charge for `data`, and say whether there was enough left."""
        self._left -= overhead + len(data) + _PER_VALUE * sum(map(data.count, (b",", b"[", b"{")))
        return self._left >= 0
