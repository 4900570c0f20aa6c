"""A transcript file as numbered JSON records, however it was saved."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any, TypeAlias, cast

from realitycheck.errors import BadInput
from realitycheck.ledger.events import Json
from realitycheck.replay.readers.documents import Steps, parse_json
from realitycheck.replay.readers.fields import as_dict
from realitycheck.text import count

Records: TypeAlias = Iterator[tuple[int, Json]]

MAX_RECORD_BYTES = 128 * 2**20  # one line, or a file that is one JSON document
MAX_FILE_BYTES = 2 * 2**30
MAX_LINES = 3_000_000
MAX_BAD_LINES = 200
MAX_GZIP_RATIO = 500  # real transcripts shrink about tenfold
_RATIO_APPLIES_FROM = 32 * 2**20
_NAMED_BAD_LINES = 5
_BUFFER = 2**18
_JSON_START = re.compile(rb"\s*(?:\[\s*)?(?:\{|$)")


def read_records(path: Path, warnings: list[str]) -> Records:
    """Each line of a JSON Lines file, each item of a JSON array, or the one record of a JSON object."""
    try:
        if path.exists() and not path.is_file():
            raise BadInput(f"{path} is not a regular file. Give the path of a transcript.")
        with ExitStack() as stack:
            yield from _records(path, _open(path, stack, warnings), warnings)
    except (OSError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise BadInput(f"{path} cannot be read: {cause}. Check the path, or copy the file again.") from None


class _Unpacked(io.RawIOBase):
    """Counts what comes out of a file, and turns UTF-16 into UTF-8."""

    def __init__(self, path: Path, stream: io.BufferedIOBase, warnings: list[str]) -> None:
        self._path, self._stream, self._warnings = path, stream, warnings
        self._limit = min(MAX_FILE_BYTES, max(_RATIO_APPLIES_FROM, path.stat().st_size * MAX_GZIP_RATIO))
        self._size = 0
        self._utf16: codecs.IncrementalDecoder | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = b""
        while not data and (chunk := self._chunk(len(buffer) // 2)):  # UTF-16 grows by at most half
            data = chunk
            if self._size == len(chunk):
                if chunk.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                    self._utf16 = codecs.getincrementaldecoder("utf-16")("replace")
                data = chunk.removeprefix(codecs.BOM_UTF8)
            if self._utf16:
                data = self._utf16.decode(data).encode()
        buffer[: len(data)] = data
        return len(data)

    def _chunk(self, size: int) -> bytes:
        try:
            chunk = self._stream.read1(size)
        except EOFError:
            warning = f"{self._path}: the gzip data is cut short; the rest of the session is missing"
            self._warnings += [] if warning in self._warnings else [warning]
            return b""
        self._size += len(chunk)
        if self._size > self._limit:
            raise BadInput(
                f"{self._path} holds more than {self._limit >> 20:,} MB; the limit is "
                f"{MAX_FILE_BYTES >> 30} GB, and {MAX_GZIP_RATIO} times its gzipped size. Unpack or split it."
            )
        return chunk


def _open(path: Path, stack: ExitStack, warnings: list[str]) -> IO[bytes]:
    file = stack.enter_context(path.open("rb"))
    stream = stack.enter_context(gzip.GzipFile(fileobj=file)) if file.peek(2)[:2] == b"\x1f\x8b" else file
    return io.BufferedReader(_Unpacked(path, cast(io.BufferedIOBase, stream), warnings), _BUFFER)


def _records(path: Path, stream: IO[bytes], warnings: list[str]) -> Records:
    bad: list[int] = []
    good = number = 0
    torn = False
    value: object = None
    while line := stream.readline(MAX_RECORD_BYTES + 1):
        number += 1
        if len(line) > MAX_RECORD_BYTES or number > MAX_LINES:
            raise _too_large(path, number)
        if line.isspace():
            continue
        is_first = not (good or bad)
        if is_first and _opens_document(line):
            yield from _held_by(_document(path, _rest(line, stream), number), number)
            return
        torn = not line.endswith(b"\n")
        value = _parse(path, number, line)
        del line
        if isinstance(value, dict) or (is_first and isinstance(value, list | Steps)):
            good, torn = good + 1, False
            yield from _held_by(value, number)
            continue
        bad.append(number)
        if len(bad) > MAX_BAD_LINES:
            raise BadInput(
                f"{path}:{bad[0]}: this line and {MAX_BAD_LINES} more are not JSON objects. "
                "Give a transcript as the agent wrote it."
            )
    if len(bad) == 1 and not good and value is not None:
        yield bad.pop(), {}  # sound JSON, such as a bare number
    elif bad and not good:
        raise BadInput(f"{path}:{bad[0]}: not a whole JSON object. Give a transcript as the agent wrote it.")
    warnings += _bad_line_warnings(path, bad, torn and bool(bad))


def _opens_document(line: bytes) -> bool:
    end = line[-80:]
    return bool(_JSON_START.match(line)) and end.endswith(b"\n") and end.rstrip().endswith((b"{", b"[", b","))


def _held_by(value: object, line: int) -> Records:
    """An array's items are numbered by their place in it."""
    if isinstance(value, list | Steps) and len(value):
        yield from enumerate(map(as_dict, value), 1)
    else:
        yield line, as_dict(value)


def _rest(line: bytes, stream: IO[bytes]) -> bytearray:
    data = bytearray(line)
    while len(data) <= MAX_RECORD_BYTES and (chunk := stream.read(_BUFFER)):
        data += chunk
    return data


def _parse(path: Path, number: int, line: bytes) -> object:
    try:
        return parse_json(line)
    except ValueError:
        return None
    except RecursionError:
        raise _too_deep(path, number) from None


def _document(path: Path, data: bytearray, number: int) -> object:
    if len(data) > MAX_RECORD_BYTES:
        raise _too_large(path, number)
    try:
        return parse_json(data)
    except RecursionError:
        raise _too_deep(path, number) from None
    except ValueError as error:
        line, cause = number - 1 + getattr(error, "lineno", 1), getattr(error, "msg", "a number is too long")
        raise BadInput(f"{path}:{line}: invalid JSON ({cause}). Copy the whole file again.") from None


def _too_large(path: Path, number: int) -> BadInput:
    return BadInput(
        f"{path}:{number}: past the limit of {MAX_RECORD_BYTES >> 20} MB a record "
        f"or {MAX_LINES:,} lines. Split the file."
    )


def _too_deep(path: Path, number: int) -> BadInput:
    return BadInput(f"{path}:{number}: the JSON is nested too deeply to read. Remove that record.")


def _bad_line_warnings(path: Path, bad: list[int], torn: bool) -> list[str]:
    last = [f"{path}:{bad.pop()}: the last line is cut short; skipped"] if torn else []
    named = [f"{path}:{number}: not a JSON object; skipped" for number in bad[:_NAMED_BAD_LINES]]
    if rest := bad[_NAMED_BAD_LINES:]:
        named.append(f"{path}:{rest[0]}: {count(len(rest), 'more invalid line')} skipped")
    return named + last
