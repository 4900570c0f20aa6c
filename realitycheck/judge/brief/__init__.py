"""The judge's brief: what was asked, what changed, what ran and what is claimed, within a size budget."""

from collections.abc import Mapping
from typing import NamedTuple

from realitycheck.config.schema import Config
from realitycheck.evidence.derive import Evidence
from realitycheck.judge.brief import changes, commands, facts, requests
from realitycheck.judge.brief.markup import element, quoted, section
from realitycheck.judge.model import JudgeError
from realitycheck.text import both_ends, one_line

WORK_CHARACTERS = 76_000  # for the diff and the commands together
_COMMAND_CHARACTERS = (10_000, 32_000)  # at least, and at most when the diff leaves room
_MESSAGE_CHARACTERS = 6_000

_REBUILT = (
    "This session is rebuilt from a transcript. Edits made through the shell may be missing from the diff or "
    "show only in the commands, line numbers are approximate, and no file can be read: leave `read` empty."
)


class Brief(NamedTuple):
    facts: str  # equal for two stops with the same evidence
    text: str


def write_brief(evidence: Evidence, config: Config, rebuilt: bool) -> Brief:
    """Raises JudgeError where the record has holes that would make any verdict a guess."""
    since = evidence.unfinished_since
    for event in evidence.events[evidence.open_since :]:
        if "blind" in event:
            raise JudgeError(f"what changed is not known. {event['blind']}")
    least, most = _COMMAND_CHARACTERS
    with_contents = config["judge"]["include_diff"]
    diff = changes.describe(evidence, since, WORK_CHARACTERS - least, with_contents)
    room = max(least, min(most, WORK_CHARACTERS - len(diff)))
    ran = commands.describe(evidence, since, room, with_contents, diff)
    message = both_ends(evidence.stops[-1]["message"], _MESSAGE_CHARACTERS, 0.5) or "[none]"
    # What changes least comes first, so that a provider's prompt cache serves the longest prefix.
    work = (
        section("directives", requests.describe(evidence))
        + section("changes", diff)
        + section("commands", ran)
        + section(
            "facts",
            quoted("\n".join([*([_REBUILT] if rebuilt else []), *facts.describe(evidence, since, config)])),
        )
    )
    claim = element("final_message", message, note="the agent's claim, not evidence")
    return Brief(
        work + claim, work + section("earlier_findings", quoted(_earlier_findings(evidence))) + claim
    )


def files_section(files: Mapping[str, str], is_last: bool) -> str:
    body = "".join(element("file", text, path=path) for path, text in files.items())
    closing = "No more files can be read. " if is_last else ""
    return f"\n{section('files_read', body)}{closing}Give your verdict with these files in view.\n"


def _earlier_findings(evidence: Evidence) -> str:
    blocks = [decision for decision in evidence.turn_decisions if decision["outcome"] == "blocked"]
    lines = [
        f"Attempt {block['attempt']}, {finding['rule']}: {finding['message']}"
        for block in blocks
        for finding in block["findings"]
    ]
    if blocks:
        blocked_at = next(
            i for i in reversed(range(len(evidence.events))) if evidence.events[i] is blocks[-1]
        )
        changed = [one_line(evidence.name(edit.file)) for edit in evidence.edits(blocked_at)]
        lines.append(f"Changed since the last attempt: {', '.join(changed[:40]) or 'nothing'}")
    return "\n".join(lines)
