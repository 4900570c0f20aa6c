"""The files of a session, followed from one tool call to the next. Paths are absolute."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from realitycheck.ledger.events import Event
from realitycheck.replay.rebuild import editing
from realitycheck.replay.rebuild.editing import View
from realitycheck.replay.rebuild.matching import lines_of
from realitycheck.replay.rebuild.patch import Hunk, parse_patch
from realitycheck.replay.rebuild.paths import is_within, resolve
from realitycheck.replay.rebuild.sheet import Sheet, text_at
from realitycheck.replay.rebuild.store import Store
from realitycheck.replay.rebuild.versions import Moves, Version, write_changes

MAX_FILE_CHARACTERS = 2_000_000
MAX_REBUILT_CHARACTERS = 500_000_000  # over all versions of all files
_MAX_PIECES = 300
_MAX_LISTED = 50_000  # files in folders that commands named; copying a tree into itself doubles it
_COPY_COST = 5  # a whole copy is held in memory, not only hashed
_KEPT_VIEWS = 12

TOO_LARGE = "Some edits were too large or too many to rebuild; only the fact of the change is known."


@dataclass
class _File:
    now: Version
    committed: Version
    sheet: Sheet  # the best known text, which outlives an unseen change
    views: list[View] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)  # read so far from the top, since the last edit


class Files:
    def __init__(self, limits: set[str]) -> None:
        self.limits = limits
        self._files: dict[str, _File] = {}
        self._dirty: dict[str, _File] = {}  # changed since the last commit
        self._folders: dict[str, list[str]] = defaultdict(list)
        self._moves: Moves = {}
        self._log: list[tuple[Event, Moves]] = []
        self._stashes: list[dict[str, Version]] = []
        self._work = self._listed = 0

    def saw(self, path: str, text: str) -> None:
        """The transcript shows the whole file."""
        if len(text) > MAX_FILE_CHARACTERS:
            return
        file, text = self._file(path), text.replace("\r\n", "\n")
        if file.committed is file.now and file.sheet.version == 0 and file.sheet.body:
            if file.sheet.body.text == text:
                return
            file.sheet = Sheet(text)  # we have not touched it, so this is where our changes start
            file.now = file.committed = Version(file.sheet)
            return
        file.sheet.reveal(text)
        file.views, file.lines = [], []
        if file.now.absent or (file.now.sheet and file.now.number != file.sheet.version):
            file.now = Version(file.sheet, file.sheet.version)
        elif file.now.sheet is None:
            file.now.sheet, file.now.number = file.sheet, file.sheet.version

    def saw_part(self, path: str, view: View, reaches_end: bool) -> None:
        file = self._file(path)
        view = View(view.line, view.text.replace("\r\n", "\n"))
        file.views = [*file.views[1 - _KEPT_VIEWS :], view]
        if 0 < view.line <= len(file.lines) + 1:
            lines = lines_of(view.text)
            file.lines[view.line - 1 : None if reaches_end else view.line - 1 + len(lines)] = lines
            if reaches_end:
                self.saw(path, "".join(file.lines))

    def write(self, path: str, text: str, created: bool = False) -> None:
        file = self._file(path)
        if not file.sheet.fragments and not file.now.absent and file.now is file.committed:
            file.now.absent, file.now.assumed = created, not created
        elif created and not file.now.absent:
            file.now = Version(absent=True)
        if len(text) > MAX_FILE_CHARACTERS:
            self._too_large(path)
            return
        self._start(path, Sheet(text.replace("\r\n", "\n")))

    def rewrite(self, path: str, text: str) -> None:
        """Like ``write``, for text that was worked out from the known text."""
        self._work += len(text) * _COPY_COST
        if self._work > MAX_REBUILT_CHARACTERS:
            self._too_large(path)
            return
        self.write(path, text)

    def append(self, path: str, text: str) -> None:
        self._edit(path, len(text), lambda file: editing.append(file.sheet, text))

    def replace(
        self, path: str, old: str, new: str, everywhere: bool = False, near: Sequence[View] = ()
    ) -> None:
        if not old:
            self.write(path, new, created=True)
            return
        old, new = old.replace("\r\n", "\n"), new.replace("\r\n", "\n")
        times = sum(part.text.count(old) for part in self._file(path).sheet.fragments) if everywhere else 1
        self._edit(
            path,
            len(old) + times * len(new),
            lambda file: editing.replace(file.sheet, old, new, everywhere, [*near, *file.views]),
            _COPY_COST if everywhere else 1,
        )

    def patch(self, folder: str, text: str) -> list[str]:
        """Apply an ``apply_patch`` patch, and give the paths in it."""
        paths = []
        for patch in parse_patch(text):
            paths.append(path := resolve(folder, patch.path))
            if patch.action == "add":
                added = "".join(line for hunk in patch.hunks for line in hunk.new)
                self.write(path, added, created=not self._file(path).sheet.fragments)
            elif patch.action == "delete":
                self.delete(path)
            else:
                self._update(path, patch.hunks)
                if patch.moved_to:
                    paths.append(resolve(folder, patch.moved_to))
                    self.move(path, paths[-1])
        return paths

    def blur(self, path: str, overwritten: bool = False) -> None:
        """The file changed, and the transcript does not say how."""
        file = self._file(path)
        if file.now is file.committed and not file.sheet.fragments:
            file.now.hidden, file.now.assumed = True, overwritten
        self._move(path, Version())
        if overwritten:
            file.sheet, file.views = Sheet(), []

    def delete(self, path: str) -> None:
        file = self._file(path)
        if file.committed.assumed:  # written blind and then removed: a scratch file
            file.committed.absent = True
        self._move(path, Version(absent=True))
        file.sheet, file.views = Sheet(), []

    def copy(self, source: str, target: str) -> None:
        if text := self.text_of(source):
            self.rewrite(target, text)
        else:
            self.blur(target, overwritten=True)

    def move(self, source: str, target: str) -> None:
        if source == target:
            return
        file, new = self._file(source), self._file(target)
        if new.now is new.committed and not new.sheet.fragments:
            new.now.absent = True
        self._move(target, file.now if not file.now.absent else Version())
        new.sheet, new.views = file.sheet, file.views
        self.delete(source)

    def text_of(self, path: str) -> str:
        """The whole file as it is now, or nothing if that is not known."""
        file = self._file(path)
        return file.sheet.body.text if file.now.sheet and file.sheet.body and not file.sheet.pieces else ""

    def rebase(self, root: str) -> None:
        """The project folder has come to light, so relative paths can be placed."""
        self._files = {resolve(root, path): file for path, file in self._files.items()}
        self._dirty = {resolve(root, path): file for path, file in self._dirty.items()}
        self._folders.clear()

    def under(self, path: str) -> list[str]:
        """The known files at or below ``path``."""
        inside = self._folders.get(path, [])
        self._listed += len(inside)
        if inside and self._listed > _MAX_LISTED:
            self.limits.add(TOO_LARGE)
            return []
        found = inside or ([path] if path in self._files else [])
        return [name for name in found if not self._files[name].now.absent]

    def commit(self) -> None:
        for file in self._dirty.values():
            file.committed = file.now
        self._dirty = {}

    def restore(self, path: str, untracked_too: bool = False) -> dict[str, Version]:
        """Put back the last commit at or below ``path``, and give the versions that it replaces."""
        replaced = {}
        for name, file in list(self._dirty.items()):
            tracked = not (file.committed.absent or (file.committed.assumed and name != path))
            if is_within(path, name) and (tracked or untracked_too):
                replaced[name] = file.now
                self._return_to(name, file.committed)
                del self._dirty[name]
        return replaced

    def stash(self, paths: list[str], untracked_too: bool) -> None:
        self._stashes.append(
            {name: was for path in paths for name, was in self.restore(path, untracked_too).items()}
        )

    def unstash(self, keep: bool) -> None:
        if self._stashes:
            for name, version in (self._stashes[-1] if keep else self._stashes.pop()).items():
                self._return_to(name, version)

    def attach(self, event: Event) -> None:
        """What changed since the last call was ``event``'s doing."""
        if self._moves:
            self._log.append((event, self._moves))
            self._moves = {}

    def finish(self, root: str) -> Store:
        """Put ``changes`` on the attached events, now that all that can be learnt is known."""
        return write_changes(self._log, root, self.limits)

    def _file(self, path: str) -> _File:
        if path not in self._files:
            sheet = Sheet()
            first = Version(sheet)
            self._files[path] = _File(first, first, sheet)
            folder = path[:1000]
            while folder := folder.rpartition("/")[0]:
                self._folders[folder].append(path)
        return self._files[path]

    def _move(self, path: str, new: Version) -> None:
        file = self._dirty[path] = self._file(path)
        self._moves[path] = self._moves[path][0] if path in self._moves else file.now, new
        file.now, file.lines = new, []

    def _start(self, path: str, sheet: Sheet) -> None:
        self._move(path, Version(sheet))
        self._files[path].sheet, self._files[path].views = sheet, []

    def _edit(self, path: str, size: int, change: Callable[[_File], None], passes: int = 1) -> None:
        file = self._file(path)
        if file.now.absent and not file.sheet.fragments:
            file.sheet = Sheet("")
        known = sum(len(fragment.text) for fragment in file.sheet.fragments)
        self._work += known * passes
        if (
            known + size > MAX_FILE_CHARACTERS
            or self._work > MAX_REBUILT_CHARACTERS
            or len(file.sheet.pieces) + passes > _MAX_PIECES
        ):
            self._too_large(path)
            return
        change(file)
        self._move(path, Version(file.sheet, file.sheet.version))

    def _update(self, path: str, hunks: list[Hunk]) -> None:
        size = sum(len(line) for hunk in hunks for line in hunk.old + hunk.new)
        self._edit(path, size, lambda file: editing.apply_hunks(file.sheet, hunks, file.views), len(hunks))

    def _too_large(self, path: str) -> None:
        self.limits.add(TOO_LARGE)
        self.blur(path, overwritten=True)

    def _return_to(self, path: str, version: Version) -> None:
        file = self._files[path]
        self._move(path, version)
        if version.absent or not version.sheet:
            file.sheet = Sheet()
        elif version.sheet.body and version.sheet is not file.sheet:
            file.sheet = Sheet(text_at(version.sheet.body, version.number))
        else:
            file.sheet = version.sheet
            file.sheet.revert(version.number)
