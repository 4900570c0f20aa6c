"""Changes to people's own files. All are worked out before any is made, so a refusal leaves no half."""

import os
import shutil
from pathlib import Path

from realitycheck.errors import BadInput, Refusal
from realitycheck.text import decode

MAX_BYTES = 64 * 1024 * 1024  # Claude Code's state file grows to many megabytes


class Edits:
    """Texts have plain newlines, and None stands for no file."""

    def __init__(self) -> None:
        self._before: dict[Path, str | None] = {}
        self._after: dict[Path, str | None] = {}

    def read(self, path: Path) -> str | None:
        if path not in self._before:
            self._before[path] = _read(path)
        return self._after[path] if path in self._after else _unix(self._before[path])

    def write(self, path: Path, text: str | None) -> None:
        self.read(path)
        self._after[path] = text

    def rewrite(self, path: Path, text: str) -> None:
        """As ``write``, but a file that is left empty goes, unless it is a link that someone keeps."""
        if text != (self.read(path) or ""):
            self.write(path, None if text.strip() in ("", "{}") and not path.is_symlink() else text)

    def pending(self) -> list[Path]:
        return [path for path, text in self._after.items() if text != _unix(self._before[path])]

    def apply(self) -> list[Path]:
        """Make the changes, and return the files that changed."""
        changed = self.pending()
        for path in changed:
            _check_writable(path)
            if _read(path) != self._before[path]:
                raise Refusal(f"{path} changed just now, so nothing was written. Run the command again.")
        for path in changed:
            text = self._after[path]
            if text is None:
                path.unlink()
            else:
                _replace(path, text.replace("\n", "\r\n") if "\r\n" in (self._before[path] or "") else text)
        return changed


def _unix(text: str | None) -> str | None:
    return text and text.replace("\r\n", "\n").replace("\r", "\n")


def _read(path: Path) -> str | None:
    try:
        if not path.exists():
            return None
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            raise BadInput(f"{path} is not a regular file of at most {MAX_BYTES >> 20} MB. Move it away.")
        data = path.read_bytes()
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}. Check its permissions.") from None
    text = decode(data)
    if text.count("\ufffd") > data.count("\ufffd".encode()):  # writing it back would lose those bytes
        raise BadInput(f"{path} is not UTF-8 text, so it was left alone. Save it as UTF-8.")
    return text


def _check_writable(path: Path) -> None:
    target = path.resolve()
    folder = next(parent for parent in target.parents if parent.exists())
    if not folder.is_dir():
        raise Refusal(f"{folder} is a file where a folder is needed, so nothing was written. Move it away.")
    for place in (folder, target):
        if place.exists() and not os.access(place, os.W_OK):
            raise Refusal(f"{place} is read-only, so nothing was written. Make it writable.")


def _replace(path: Path, text: str) -> None:
    target = path.resolve()  # a link into someone's dotfiles stays a link
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    # Claude Code later keeps account details in its state file, with whatever mode it finds.
    mode = 0o600 if target.exists() or target.name == ".claude.json" else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(text.encode("utf-8", "backslashreplace"))
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)
