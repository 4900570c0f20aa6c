"""The agent's changes: every file listed, and as much of each diff as its kind deserves."""

from typing import NamedTuple

from realitycheck.evidence.derive import Evidence
from realitycheck.evidence.diff import unified
from realitycheck.evidence.paths import path_kind
from realitycheck.evidence.timeline import FileEdit
from realitycheck.judge.brief.markup import element, quoted, share
from realitycheck.judge.model import JudgeError
from realitycheck.ledger.redact import is_secret_file
from realitycheck.text import both_ends, one_line

# In order of need, each with the part of the room that is held back for the kinds after it.
_KINDS = (
    ("source", 0.22),
    ("config", 0.18),
    ("test", 0.04),
    ("docs", 0.01),
    ("data", 0.0),
    ("generated", 0.0),
)
_MOST_PER_FILE = {"data": 1_500, "generated": 400}
_WORTH_SHOWING = 200
_LINE_CHARACTERS = 1_000
_LISTED_FILES = 2_000
_CONTEXT_LINES = 5
_WHY_HIDDEN = {
    "secret": "a secrets file, never shown",
    "binary": "binary",
    "large": "too large to show",
    "unseen": "changed in a way that is not on record",
}


class _File(NamedTuple):
    name: str
    kind: str
    summary: str
    diff: str


def describe(evidence: Evidence, since: int, room: int, with_contents: bool) -> str:
    edits = evidence.edits(since)
    if not edits:
        return "The agent changed no file."
    files = [_file(evidence, edit, with_contents) for edit in edits[:_LISTED_FILES]]
    shares = _shares(files, room - sum(len(file.name) + 40 for file in files))
    listing, diffs = [], []
    for file, size in zip(files, shares, strict=True):
        is_shown = size >= min(len(file.diff), _WORTH_SHOWING) and bool(file.diff)
        cut = "; diff cut for size" if file.diff and not is_shown else ""
        listing.append(f"{one_line(file.name, 300)} ({file.summary}{cut})")
        if is_shown:
            diffs.append(element("diff", both_ends(file.diff, size, 0.7), path=file.name))
    if len(edits) > len(files):
        listing.append(f"[… {len(edits) - len(files)} more files cut …]")
    return quoted("\n".join(listing)) + "\n" + "".join(diffs)


def _file(evidence: Evidence, edit: FileEdit, with_contents: bool) -> _File:
    name = evidence.name(edit.file)
    verb = "added" if edit.old is None else "deleted" if edit.new is None else "modified"
    kind = "data" if name == edit.file and "/tmp/" in name else path_kind(name)
    if is_secret_file(name):
        return _File(name, kind, f"{verb}; {_WHY_HIDDEN['secret']}", "")
    texts = evidence.texts(edit)
    if texts is None and edit.opaque == "unseen" and edit.new:
        verb, texts = _known_part(evidence, edit)
    if texts is None:
        if not edit.opaque:
            raise JudgeError(
                f"the content of {one_line(name)} is missing from the record. Run realitycheck doctor."
            )
        return _File(name, kind, f"{verb}; {_WHY_HIDDEN.get(edit.opaque, 'not shown')}", "")
    diff = unified(*texts, context=_CONTEXT_LINES)
    summary = f"{verb}, +{diff.added} -{diff.removed}"
    if not with_contents:
        return _File(name, kind, f"{summary}; this project does not share contents", "")
    lines = (
        line if len(line) <= _LINE_CHARACTERS else f"{line[:_LINE_CHARACTERS]} [… line cut …]"
        for line in diff.text.split("\n")
    )
    return _File(name, "data" if edit.new is None and kind == "source" else kind, summary, "\n".join(lines))


def _known_part(evidence: Evidence, edit: FileEdit) -> tuple[str, tuple[str | None, str] | None]:
    """A file with a side that nobody saw still has a last text that is on record."""
    versions = evidence.timeline.versions[edit.file]
    known = [version.new for version in versions if version.new and version.new in evidence.contents]
    if not known or known[-1] == edit.old:
        return "modified", None
    before = evidence.contents.get(edit.old or "")
    verb = "written whole" if before is None else "modified"
    if known[-1] != edit.new:
        verb += ", and then changed by a command in a way that the diff does not show"
    return verb, (before, evidence.contents[known[-1]])


def _shares(files: list[_File], room: int) -> list[int]:
    wanted = [min(len(file.diff), _MOST_PER_FILE.get(file.kind, room)) for file in files]
    shares, total = [0] * len(files), room
    for kind, held_back in _KINDS:
        places = [place for place, file in enumerate(files) if file.kind == kind]
        sizes = [wanted[place] for place in places]
        later = sum(wanted) - sum(sizes)
        for place, size in zip(places, share(sizes, room - min(later, int(total * held_back))), strict=True):
            shares[place], wanted[place] = size, 0
            room -= size
    return shares
