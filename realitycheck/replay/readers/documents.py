"""Parse a large trajectory one step at a time. Parsed at once, it takes over six times its size."""

import json
import re
from collections.abc import Iterator

from realitycheck.ledger.events import Json

LARGE_BYTES = 8 * 2**20
_FIRST_WINDOW = 2**15
_MARK = re.compile(rb"\s*(\S?)")


class Steps:
    """A JSON array whose items are parsed when they are reached."""

    def __init__(self, data: bytes | bytearray, spans: list[slice]) -> None:
        self._data, self._spans = data, spans

    def __len__(self) -> int:
        return len(self._spans)

    def __iter__(self) -> Iterator[object]:
        return (_loads(self._data[span]) for span in self._spans)


def parse_json(data: bytes | bytearray) -> object:
    """Like ``json.loads``, but a large array, or "steps" in a large object, comes back as ``Steps``."""
    if len(data) < LARGE_BYTES:
        return _loads(data)
    walker = _Walker(data)
    value = walker.items() if walker.peek() == b"[" else walker.fields()
    walker.expect(b"")
    return value


def _loads(data: bytes | bytearray) -> object:
    return json.loads(data.decode("utf-8", "replace"))


class _Walker:
    def __init__(self, data: bytes | bytearray) -> None:
        self._data = data
        self._at = 0

    def fields(self) -> Json:
        fields: Json = {}
        for _ in self._members(b"{", b"}"):
            key = str(_loads(self._data[self._value()]))
            self.expect(b":")
            if key == "steps" and self.peek() == b"[":
                fields[key] = self.items()
            elif key == "trajectory" and self.peek() == b"{":
                fields[key] = self.fields()
            else:
                fields[key] = _loads(self._data[self._value()])
        return fields

    def items(self) -> Steps:
        return Steps(self._data, [self._value() for _ in self._members(b"[", b"]")])

    def expect(self, mark: bytes) -> None:
        if self.peek() != mark:
            raise self._error(f"Expecting {mark.decode() or 'the end'}", self._at)
        self._at += len(mark)

    def _members(self, opening: bytes, closing: bytes) -> Iterator[None]:
        self.expect(opening)
        while self.peek() != closing:
            yield
            if self.peek() != closing:
                self.expect(b",")
        self.expect(closing)

    def peek(self) -> bytes:
        found = _MARK.match(self._data, self._at)
        self._at = found.start(1) if found else self._at
        return bytes(self._data[self._at : self._at + 1])

    def _value(self) -> slice:
        self.peek()
        start, size = self._at, _FIRST_WINDOW
        while True:
            # In Latin-1 an offset in the text is an offset in the bytes.
            window = str(memoryview(self._data)[start : start + size], "latin-1")
            try:
                self._at = start + json.JSONDecoder().raw_decode(window)[1]
                return slice(start, self._at)
            except json.JSONDecodeError as error:
                if len(window) < size:
                    raise self._error(error.msg, start + error.pos) from None
            size *= 4

    def _error(self, cause: str, at: int) -> json.JSONDecodeError:
        error = json.JSONDecodeError(cause, "", 0)
        error.lineno = self._data.count(b"\n", 0, at) + 1
        return error
