"""Apply an edit that the host accepted to whatever is known of its file."""

from collections.abc import Sequence
from typing import NamedTuple

from realitycheck.replay.rebuild.matching import find_lines, find_trimmed_lines, locate, with_context
from realitycheck.replay.rebuild.patch import Hunk
from realitycheck.replay.rebuild.sheet import Fragment, Sheet


class View(NamedTuple):
    """Part of a file, as the agent was shown it."""

    line: int
    text: str


def replace(sheet: Sheet, old: str, new: str, everywhere: bool, views: Sequence[View]) -> None:
    holders = [fragment for fragment in sheet.fragments if old in fragment.text]
    if not holders:
        fragment, start, end = _place(sheet, old, views)
        sheet.splice(fragment, start, end, new)
    elif everywhere:
        for fragment in holders:
            sheet.splice(fragment, 0, len(fragment.text), fragment.text.replace(old, new))
    else:
        start = holders[0].text.find(old)
        sheet.splice(holders[0], start, start + len(old), new)


def append(sheet: Sheet, text: str) -> None:
    fragment = sheet.body or next((piece for piece in sheet.pieces if piece.ends_file), None) or sheet.add("")
    fragment.ends_file = True
    sheet.splice(fragment, len(fragment.text), len(fragment.text), text)


def apply_hunks(sheet: Sheet, hunks: list[Hunk], views: Sequence[View]) -> None:
    if sheet.body and sheet.body.text[-1:] not in ("", "\n"):
        append(sheet, "\n")  # as apply_patch does
    cursors: dict[Fragment, int] = {}  # hunks come in file order
    for hunk in hunks:
        old, new = "".join(hunk.old), "".join(hunk.new)
        if not old:
            if new:
                append(sheet, new)
            continue
        found = _seek(sheet, hunk, old, cursors)
        if old == new and not found:
            continue  # it only leads up to the next hunk
        fragment, start, end = found or _place(sheet, old, views)
        sheet.splice(fragment, start, end, new)
        cursors[fragment] = start + len(new)


def _seek(
    sheet: Sheet, hunk: Hunk, old: str, cursors: dict[Fragment, int]
) -> tuple[Fragment, int, int] | None:
    for fragment in sheet.fragments:
        text, cursor = fragment.text, cursors.get(fragment, 0)
        for anchor in hunk.anchors:
            if (at := text.find(anchor, cursor)) >= 0:
                cursor = text.rfind("\n", 0, at) + 1
        if hunk.at_end and text.endswith(old):
            return fragment, len(text) - len(old), len(text)
        if (start := find_lines(text, old, cursor)) >= 0:
            return fragment, start, start + len(old)
        if fragment is sheet.body and (span := find_trimmed_lines(text, old, cursor)):
            return fragment, *span
    return None


def _place(sheet: Sheet, old: str, views: Sequence[View]) -> tuple[Fragment, int, int]:
    """Make room for text that the file must have held, though no fragment holds it exactly."""
    if joined := sheet.join(old):
        return joined[0], joined[1], joined[1] + len(old)
    if sheet.body and (span := locate(sheet.body.text, old)):
        return sheet.body, *span
    for view in reversed(views):
        if (at := view.text.find(old)) >= 0:
            start, end = with_context(view.text, at, at + len(old))
            block = view.text[start:end]
            fragment, offset = sheet.join(block) or (
                sheet.add(block, view.line + view.text.count("\n", 0, start)),
                0,
            )
            return fragment, offset + at - start, offset + at - start + len(old)
    return sheet.add(old, sheet.pieces[-1].line if sheet.pieces else 0), 0, len(old)
