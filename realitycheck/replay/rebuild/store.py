"""Rebuilt file text, by a hash of its content."""

import hashlib
import zlib
from collections.abc import Iterator, Mapping

_PACK_AFTER_BYTES = 24_000_000


class Store(Mapping[str, str]):
    """Every edit adds a whole version of its file, so a long session's are kept compressed."""

    def __init__(self) -> None:
        self._data: dict[str, tuple[bool, bytes]] = {}
        self._bytes = 0

    def add(self, text: str) -> str:
        data = text.encode("utf-8", "replace")
        content_id = hashlib.sha256(data).hexdigest()[:40]
        if content_id not in self._data:
            self._bytes += len(data)
            packed = self._bytes > _PACK_AFTER_BYTES
            self._data[content_id] = packed, zlib.compress(data, 1) if packed else data
        return content_id

    def __getitem__(self, content_id: str) -> str:
        packed, data = self._data[content_id]
        return (zlib.decompress(data) if packed else data).decode()

    def __iter__(self) -> Iterator[str]:
        return iter(self._data)

    def __len__(self) -> int:
        return len(self._data)
