"""What is known of one file's text, through a run of edits.

Only the present text is held, as fragments, with a log of how to undo each edit. Earlier versions
are worked out at the end, so whatever is learnt late shows in all of them alike and never as a
difference between two.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from realitycheck.ledger.events import GAP
from realitycheck.replay.rebuild.matching import locate, overlap

_SURE_OVERLAP = 40  # characters; a shorter one may be a common idiom


class Undo(NamedTuple):
    version: int
    start: int
    length: int
    old: str


@dataclass(eq=False)
class Fragment:
    text: str
    line: int = 0  # roughly where it starts; 0 if unknown
    born: int = 0
    ends_file: bool = False
    retired: int | None = None  # the version from which the whole text has taken it in
    undo: list[Undo] = field(default_factory=list)


class Sheet:
    def __init__(self, text: str | None = None) -> None:
        self.body = None if text is None else Fragment(text)  # the whole file, once seen
        self.pieces: list[Fragment] = []  # stretches whose place in the file is unknown
        self.version = 0
        self._retired: list[Fragment] = []
        self._written: set[str] = set()

    @property
    def fragments(self) -> list[Fragment]:
        return [self.body, *self.pieces] if self.body else self.pieces

    def splice(self, fragment: Fragment, start: int, end: int, new: str) -> None:
        old = fragment.text[start:end]
        if old == new:
            return
        self.version += 1
        fragment.undo.append(Undo(self.version, start, len(new), old))
        fragment.text = fragment.text[:start] + new + fragment.text[end:]
        if not self.body:
            self._written.update(
                {line.strip() for line in new.split("\n")} - {line.strip() for line in old.split("\n")}
            )

    def add(self, text: str, line: int = 0) -> Fragment:
        self.pieces.append(Fragment(text, line, self.version + 1))
        return self.pieces[-1]

    def join(self, block: str) -> tuple[Fragment, int] | None:
        """Merge ``block`` with the pieces that it overlaps. Gives the result and the block's offset."""
        found = [(at, piece) for piece in self.pieces if (at := self._offset(piece, block)) is not None]
        if not (placed := _apart(found)):
            return None
        (first_at, first), (last_at, last) = placed[0], placed[-1]
        before = first.text[: max(0, -first_at)]
        merged = _merge(before + block + last.text[len(block) - last_at :], placed, len(before))
        self.pieces[self.pieces.index(first)] = merged
        for _, piece in placed[1:]:
            self.pieces.remove(piece)
        return merged, len(before)

    def reveal(self, text: str) -> None:
        """Take ``text`` as the whole file now. What differs from the known text changed unseen."""
        if self.body:
            self.splice(self.body, 0, len(self.body.text), text)
        else:
            placed = []
            for piece in self.pieces:
                if piece.text.strip() and (span := locate(text, piece.text)):
                    self.splice(piece, 0, len(piece.text), text[span[0] : span[1]])
                    placed.append((span[0], piece))
            placed = _apart(placed)
            self.body = _merge(text, placed, 0)
            self.pieces = [piece for piece in self.pieces if all(piece is not other for _, other in placed)]
        self.version += bool(self.pieces)
        for piece in self.pieces:
            piece.retired = self.version
        self._retired += self.pieces
        self.pieces = []

    def revert(self, version: int) -> None:
        for fragment in self.fragments:
            self.splice(fragment, 0, len(fragment.text), text_at(fragment, version))

    def render(self, versions: Iterable[int]) -> Iterator[tuple[int, str]]:
        """The text of each version, with a GAP line for each unseen stretch. Nothing if none is known."""
        pieces = sorted(self.pieces + self._retired, key=lambda piece: (piece.ends_file, piece.line))
        texts = {fragment: fragment.text for fragment in self.fragments + self._retired}
        log = sorted(
            ((undo, fragment) for fragment in texts for undo in fragment.undo), key=lambda entry: entry[0]
        )
        for version in sorted(versions, reverse=True) if texts else ():
            while log and log[-1][0].version > version:
                undo, fragment = log.pop()
                texts[fragment] = _undone(texts[fragment], undo)
            shown = [p for p in pieces if p.retired is None or p.born <= version < p.retired]
            body = texts[self.body] if self.body else ""
            if shown:
                body = "".join(f"{_ended(text)}{GAP}\n" for text in (body, *map(texts.__getitem__, shown)))
            yield version, body.removesuffix(f"{GAP}\n") if shown and shown[-1].ends_file else body

    def _offset(self, piece: Fragment, block: str) -> int | None:
        """Where ``piece`` starts, counted from the start of ``block``."""
        if (at := block.find(piece.text)) >= 0 and self._is_telling(piece.text):
            return at
        if (size := overlap(piece.text, block)) and self._is_telling(block[:size]):
            return size - len(piece.text)
        if (size := overlap(block, piece.text)) and self._is_telling(piece.text[:size]):
            return len(block) - size
        return None

    def _is_telling(self, shared: str) -> bool:
        lines = [line.strip() for line in shared.split("\n")]
        return sum(map(len, lines)) >= _SURE_OVERLAP or any(
            len(line) > 3 and line in self._written for line in lines
        )


def text_at(fragment: Fragment, version: int) -> str:
    text = fragment.text
    for undo in reversed(fragment.undo):
        if undo.version <= version:
            break
        text = _undone(text, undo)
    return text


def _undone(text: str, undo: Undo) -> str:
    return text[: undo.start] + undo.old + text[undo.start + undo.length :]


def _ended(text: str) -> str:
    return text if not text or text.endswith("\n") else text + "\n"


def _apart(placed: list[tuple[int, Fragment]]) -> list[tuple[int, Fragment]]:
    """The placed fragments in order, with no two on the same text."""
    kept: list[tuple[int, Fragment]] = []
    for at, piece in sorted(placed, key=lambda entry: entry[0]):
        if kept and (shared := kept[-1][0] + len(kept[-1][1].text) - at) > 0:
            # Two hunks often share context lines, which one of them can give up.
            previous = kept[-1][1]
            head = min(shared, len(piece.text), *(undo.start for undo in piece.undo))
            if shared - head > _untouched_tail(previous):
                continue
            previous.text = previous.text[: len(previous.text) - shared + head]
            piece.text, at = piece.text[head:], at + head
            piece.undo = [undo._replace(start=undo.start - head) for undo in piece.undo]
        kept.append((at, piece))
    return kept


def _untouched_tail(fragment: Fragment) -> int:
    size = tail = len(fragment.text)
    for undo in reversed(fragment.undo):
        tail = min(tail, size - undo.start - undo.length)
        size += len(undo.old) - undo.length
    return tail


def _merge(text: str, placed: list[tuple[int, Fragment]], shift: int) -> Fragment:
    """One fragment for ``text``, which takes over the edits of the fragments placed in it."""
    merged = Fragment(text, max((piece.line for _, piece in placed), default=0))
    merged.born = min((piece.born for _, piece in placed), default=0)
    merged.ends_file = bool(placed) and placed[-1][1].ends_file
    growth = [0] * len(placed)
    log = [(undo, index) for index, (_, piece) in enumerate(placed) for undo in piece.undo]
    for undo, index in sorted(log, reverse=True):
        merged.undo.append(undo._replace(start=shift + placed[index][0] + sum(growth[:index]) + undo.start))
        growth[index] += len(undo.old) - undo.length
    merged.undo.reverse()
    return merged
