"""Paths from another machine. They are only ever compared as text, never opened."""

import posixpath
import re

_DRIVE = re.compile(r"[A-Za-z]:[\\/]")


def is_absolute(path: str) -> bool:
    return path.startswith(("/", "~")) or bool(_DRIVE.match(path))


def resolve(folder: str, path: str) -> str:
    """``path`` as seen from ``folder``, normalised, with forward slashes."""
    if folder and not is_absolute(path):
        path = f"{folder}/{path}" if folder != "/" else f"/{path}"
    if _DRIVE.match(path):
        path = path[0].upper() + path[1:].replace("\\", "/")
    return posixpath.normpath(path)


def is_within(folder: str, path: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def relative(root: str, path: str) -> str:
    """``path`` from ``root``, or unchanged if it lies outside."""
    return path.removeprefix(root.rstrip("/") + "/") if root else path


def is_literal(path: str) -> bool:
    """Whether a shell word names one path, with nothing left to expand."""
    return len(path) < 1000 and not re.search(r"[$`*?{\n]", path)
