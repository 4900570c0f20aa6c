"""Turn the versions that files went through into changes between content ids."""

from collections import defaultdict
from dataclasses import dataclass
from typing import TypeAlias

from realitycheck.ledger.events import GAP, Change, Event
from realitycheck.replay.rebuild.paths import relative
from realitycheck.replay.rebuild.sheet import Sheet
from realitycheck.replay.rebuild.store import Store

PARTIAL = "Some files were only seen in part, so their diffs have gaps and no true line numbers."
UNSEEN = (
    "Some files were overwritten without being shown, or changed by sed, a script or the like; "
    "the text on that side of the change is unknown."
)
_NO_TEXT = "unseen-"


@dataclass(eq=False)
class Version:
    """A file at one moment. With no sheet, its text is unknown."""

    sheet: Sheet | None = None
    number: int = 0
    assumed: bool = False  # it was overwritten unseen, and may not have existed
    absent: bool = False
    hidden: bool = False  # an unseen change follows, so what is learnt later need not hold for it


Moves: TypeAlias = dict[str, tuple[Version, Version]]


def write_changes(log: list[tuple[Event, Moves]], root: str, limits: set[str]) -> Store:
    store = Store()
    ids = _identify([pair for _, moves in log for pair in moves.values()], store, limits)
    for event, moves in log:
        for path, (old, new) in moves.items():
            if ids[old] == ids[new]:
                continue
            change: Change = {"old": ids[old], "new": ids[new]}
            if any(side and side.startswith(_NO_TEXT) for side in (ids[old], ids[new])):
                change["opaque"] = "unseen"
                limits.add(UNSEEN)
            event.setdefault("changes", {})[relative(root, path)] = change
    return store


def _identify(
    pairs: list[tuple[Version, Version]], store: Store, limits: set[str]
) -> dict[Version, str | None]:
    ids: dict[Version, str | None] = {}
    wanted: dict[Sheet, dict[int, list[Version]]] = defaultdict(lambda: defaultdict(list))
    for version in dict.fromkeys(side for pair in pairs for side in pair):
        ids[version] = None if version.absent else f"{_NO_TEXT}{len(ids)}"
        # A hidden version's text is a guess, worth making only as the base for known edits.
        if version.sheet and not version.absent and (version.sheet.version or not version.hidden):
            wanted[version.sheet][version.number].append(version)
    for sheet, versions in wanted.items():
        for number, text in sheet.render(versions):
            ids.update(dict.fromkeys(versions[number], store.add(text)))
            if GAP in text:
                limits.add(PARTIAL)
    for number, (old, new) in enumerate(pairs):
        if old.hidden and old is not new and ids[old] == ids[new]:  # seen only after it changed
            ids[new] = f"{_NO_TEXT}after-{number}"
    return ids
