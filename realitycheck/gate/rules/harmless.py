"""Changes after a pass that leave a claim about it true."""

import posixpath
import re

from realitycheck.evidence.derive import Evidence
from realitycheck.evidence.paths import language, path_kind
from realitycheck.evidence.runs import Run
from realitycheck.evidence.timeline import Version

_THROWAWAY = r"(?:scripts/)?(?:debug|repro|reproduce|scratch|te?mp)[/_.-]"
_FORMATS = r"prettier|\bblack\b|fmt\b|\bformat\b|gofumpt|spotless"
_LAYOUT = r"""[\s,;()'"]"""


def is_harmless(evidence: Evidence, kind: str, run: Run, version: Version) -> bool:
    return (
        _is_scratch(evidence, run, version)
        or (kind == "test" and _is_side_script(evidence, run, version))
        or (kind != "lint" and _was_only_formatted(evidence, run, version))
    )


def _is_scratch(evidence: Evidence, run: Run, version: Version) -> bool:
    """Output that a program left since the run, or a throwaway file that has been cleared away."""
    path, timeline = evidence.name(version.file), evidence.timeline
    name = posixpath.basename(path)
    is_nameless = "." not in name and path_kind(path) == "source"
    if version.new is not None:
        is_new = timeline.content_at(version.file, run.position) is None
        return is_new and (is_nameless or path_kind(path) == "data")
    first = timeline.versions[version.file][0]
    if not language(path):
        return is_nameless or first.old is None or first.opaque == "unseen"
    others = (versions[-1].new for versions in timeline.versions.values() if language(versions[-1].file))
    texts = (evidence.contents.get(other, "") for other in others if other)
    return first.old is None and not any(name.partition(".")[0] in text for text in texts)


def _is_side_script(evidence: Evidence, run: Run, version: Version) -> bool:
    """A debugging script that was written after the tests ran, so that none relies on it."""
    path = evidence.name(version.file)
    is_new = evidence.timeline.content_at(version.file, run.position) is None
    return is_new and path_kind(path) == "source" and bool(re.match(_THROWAWAY, path))


def _was_only_formatted(evidence: Evidence, run: Run, version: Version) -> bool:
    """Layout can carry meaning, so the change must be a formatter's as well as look like one."""
    for change in reversed(evidence.timeline.versions[version.file]):
        if change.index < run.position:
            break
        event = evidence.events[change.index if change.owner is None else change.owner]
        if event["kind"] != "shell" or not re.search(_FORMATS, event["command"]):
            return False
        old, new = (evidence.contents.get(content or "") for content in (change.old, change.new))
        if old is None or new is None or re.sub(_LAYOUT, "", old) != re.sub(_LAYOUT, "", new):
            return False
    return True
