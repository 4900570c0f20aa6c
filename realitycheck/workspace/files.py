"""Identifies files by content, and takes a masked copy of those that are small, text and no secret."""

from __future__ import annotations

import os
import stat
import time

from realitycheck.ledger.redact import is_secret_file, redact
from realitycheck.text import decode

MAX_COPIED_BYTES = 1_000_000
MAX_HASHED_BYTES = 32_000_000
# For one fingerprint. Files past the first are not copied, and past the second known by size and time alone.
COPIED_BYTES_IN_ALL = 24_000_000
READING_SECONDS = 3.0
BY_STAT = "stat:"
_QUICKER_WITHOUT_OPENSSL_BYTES = 200_000


def status(path: str) -> os.stat_result | None:
    """None unless it is a regular file or a link: reading a pipe would never end."""
    try:
        found = os.lstat(path)
    except OSError:
        return None
    return found if stat.S_ISREG(found.st_mode) or stat.S_ISLNK(found.st_mode) else None


def signature(found: os.stat_result) -> str:
    return f"{found.st_size}:{found.st_mtime_ns}:{found.st_ctime_ns}"


def changed_at(path: str) -> float:
    """When the file changed; for a deleted one, when its folder did. A move keeps mtime, but not ctime."""
    while not os.path.lexists(path) and os.path.dirname(path) != path:
        path = os.path.dirname(path)
    try:
        found = os.lstat(path)
    except OSError:
        return time.time()
    return max(found.st_ctime, found.st_mtime) if os.name == "nt" else found.st_ctime


def blob_id(data: bytes, algorithm: str) -> str:
    """The id that git gives these bytes."""
    blob = b"blob %d\0" % len(data) + data
    if algorithm == "sha1" and len(data) <= _QUICKER_WITHOUT_OPENSSL_BYTES:
        try:  # hashlib loads OpenSSL, which takes longer than the rest of a small fingerprint
            return str(__import__("_sha1").sha1(blob).hexdigest())
        except ImportError:
            pass
    import hashlib

    return hashlib.new(algorithm, blob, usedforsecurity=False).hexdigest()


class Reader:
    """Collects, for each content id that it meets, the text or the reason why there is none."""

    def __init__(self, root: str) -> None:
        self.texts: dict[str, str] = {}
        self.opaque: dict[str, str] = {}
        self._root = root
        self._room = COPIED_BYTES_IN_ALL
        self._deadline = time.monotonic() + READING_SECONDS

    def identify(self, path: str, found: os.stat_result, algorithm: str) -> str:
        """The id that git would give the file's bytes, so that it compares with committed content."""
        if found.st_size <= MAX_HASHED_BYTES and time.monotonic() < self._deadline:
            try:
                return self._hash(path, found, algorithm)
            except OSError:
                pass
        content = f"{BY_STAT}{found.st_size}:{found.st_mtime_ns}"
        self.opaque[content] = "large" if found.st_size > MAX_COPIED_BYTES else "unseen"
        return content

    def take(self, path: str, content: str, data: bytes | None) -> None:
        if is_secret_file(path):
            self.opaque[content] = "secret"
        elif data is None:
            self.opaque[content] = "large"
        elif b"\0" in data[:8000] and not data.startswith((b"\xff\xfe", b"\xfe\xff")):
            self.opaque[content] = "binary"
        elif content in self.texts:
            pass
        elif len(data) > self._room or time.monotonic() > self._deadline + READING_SECONDS:
            self.opaque[content] = "unseen"
        else:
            self._room -= len(data)
            self.texts[content] = redact(decode(data))

    def identify_bytes(self, path: str, data: bytes, algorithm: str) -> str:
        content = blob_id(data, algorithm)
        self.take(path, content, data if len(data) <= MAX_COPIED_BYTES else None)
        return content

    def _hash(self, path: str, found: os.stat_result, algorithm: str) -> str:
        full = os.path.join(self._root, path)
        if stat.S_ISLNK(found.st_mode):
            return self.identify_bytes(path, os.fsencode(os.readlink(full)), algorithm)
        with open(full, "rb") as file:
            if found.st_size <= MAX_COPIED_BYTES:
                return self.identify_bytes(path, file.read(2 * MAX_COPIED_BYTES), algorithm)
            import hashlib

            digest = hashlib.new(algorithm, b"blob %d\0" % found.st_size, usedforsecurity=False)
            hashlib.file_digest(file, lambda: digest)
        self.take(path, digest.hexdigest(), None)
        return digest.hexdigest()
