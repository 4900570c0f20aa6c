"""The patch format of Codex's ``apply_patch``."""

from dataclasses import dataclass, field

BEGIN = "*** Begin Patch"
_ACTIONS = {"*** Add File": "add", "*** Update File": "update", "*** Delete File": "delete"}


@dataclass
class Hunk:
    anchors: list[str] = field(default_factory=list)  # lines that come before it, such as a def
    old: list[str] = field(default_factory=list)
    new: list[str] = field(default_factory=list)
    at_end: bool = False


@dataclass
class FilePatch:
    action: str
    path: str
    moved_to: str = ""
    hunks: list[Hunk] = field(default_factory=lambda: [Hunk()])


def parse_patch(text: str) -> list[FilePatch]:
    patches: list[FilePatch] = []
    for line in text.partition(BEGIN)[2].replace("\r\n", "\n").rstrip("\n").split("\n"):
        marker, _, path = line.partition(": ")
        if line.rstrip() == "*** End Patch":
            break
        if marker in _ACTIONS:
            patches.append(FilePatch(_ACTIONS[marker], path.strip()))
        elif patches and marker == "*** Move to":
            patches[-1].moved_to = path.strip()
        elif patches:
            _add_line(patches[-1].hunks, line)
    return patches


def _add_line(hunks: list[Hunk], line: str) -> None:
    if line.startswith("@@"):
        if hunks[-1].old or hunks[-1].new:
            hunks.append(Hunk())
        if line[2:].strip():
            hunks[-1].anchors.append(line[2:].strip())
        return
    if line.rstrip() == "*** End of File":
        hunks[-1].at_end = True
    if line[:1] in ("", " ", "-"):
        hunks[-1].old.append(line[1:] + "\n")
    if line[:1] in ("", " ", "+"):
        hunks[-1].new.append(line[1:] + "\n")
