"""A session's plan as the record shows it: plan events say what was declared, and tool events what is so."""

from realitycheck.evidence.checks import CheckRun
from realitycheck.evidence.derive import Evidence
from realitycheck.evidence.paths import is_artifact
from realitycheck.evidence.timeline import Version, relative
from realitycheck.ledger.events import Shell
from realitycheck.plan import verify
from realitycheck.plan.spec import holds
from realitycheck.plan.tasks import Board, Stray, Task, Verification, apply, is_unfinished
from realitycheck.text import both_ends, plain

__all__ = ["Board", "Task", "board_of", "is_unfinished"]

OUTPUT_CHARACTERS = 2_000
_EVENTS_DURING_A_RUN = 200
_BOOKKEEPING = ("finished", "reopened")


def board_of(evidence: Evidence) -> Board | None:
    """None if no plan was proposed, or it was abandoned or taken over."""
    calls = dict(evidence.runs.commands)
    checks: dict[int, list[CheckRun]] = {}
    for run in evidence.runs.all:
        checks.setdefault(run.index, []).append(run.check)
    versions: dict[int, list[Version]] = {}
    for version in evidence.timeline.since(0):
        versions.setdefault(version.index, []).append(version)

    board: Board | None = None
    outside: list[Version] = []
    shell_folders: dict[str, str] = {}
    for index, event in enumerate(evidence.events):
        if board and index in versions and board.is_fenced:
            outside += [version for version in versions[index] if _is_outside(board, version)]
        board = apply(board, index, event)
        if board is None:
            outside = []
        if event["kind"] == "start" and event["source"] != "compact":
            shell_folders.clear()  # a resumed client has a new shell
        if call := calls.get(index):
            if board:
                _observe(board, evidence, index, call, shell_folders, checks.get(index, []))
            shell_folders[call.get("agent", "")] = call.get("cwd_after", "")
    if board:
        for task in board.tasks.values():
            task.changed = sorted({*task.changed, *_changed_files(board, task, evidence)})
        board.strays = _strays(board, evidence, outside)
        board.is_set_aside = evidence.events[-1]["kind"] == "stop" and _only_answered(evidence)
    return board


def _only_answered(evidence: Evidence) -> bool:
    """Whether the turn was a question and its answer. Sending that back would start work unasked."""
    from realitycheck.evidence.claims import read_message
    from realitycheck.evidence.requests import is_question

    asked = [directive for directive in evidence.directives.all if directive.start >= evidence.turn_start]
    if not asked or not all(one.origin == "typed" and is_question(one.text) for one in asked):
        return False
    events = evidence.events[evidence.turn_start :]
    moved = any(event["kind"] == "plan" and event["action"] not in _BOOKKEEPING for event in events)
    if moved or evidence.turn_decisions or evidence.edits(evidence.turn_start):
        return False
    reading = read_message(evidence.stops[-1]["message"])
    return not (reading.says_done or reading.passing)


def _observe(
    board: Board, evidence: Evidence, index: int, call: Shell, folders: dict[str, str], checks: list[CheckRun]
) -> None:
    awaiting = [task for task in board.tasks.values() if task.takes_verification]
    if not awaiting:
        return
    start = _start_folder(call, folders.get(call.get("agent", "")) or board.folder)
    for task in awaiting:
        seen = verify.sight(task.spec.verify, board.folder, call, start, checks)
        if seen is None:
            continue
        task.last_run = index
        if seen.outcome == "unknown":
            task.unproven = seen.why_unknown
        else:
            output = both_ends(plain(call["output"]).strip(), OUTPUT_CHARACTERS)
            position = _position(evidence, index, call, seen.edits_after)
            by = call.get("agent", "main agent")
            task.record(Verification(seen.outcome == "pass", False, by, output, position))


def _start_folder(call: Shell, left_in: str) -> str:
    """Some hosts give only the folder that a command ended in. One that moved began where the last ended."""
    if "cwd" in call:
        return call["cwd"]
    return left_in if verify.moves(call["command"]) else call.get("cwd_after", left_in)


def _position(evidence: Evidence, index: int, call: Shell, edits_after: bool) -> int:
    """A change that the command made afterwards, or that another agent made meanwhile, was not verified."""
    started, versions = call.get("started", float("inf")), evidence.timeline
    for version in versions.since(max(0, index - _EVENTS_DURING_A_RUN)):
        if version.index > index:
            break
        if version.owner == index:
            is_late = edits_after
        else:
            is_own = version.owner is not None and evidence.events[version.owner].get("agent") == call.get(
                "agent"
            )
            is_late = (version.at or 0) > started and not (is_own and version.index == version.owner)
        if is_late:
            return version.index
    return index + 1


def _changed_files(board: Board, task: Task, evidence: Evidence) -> list[str]:
    if task.verification is None:
        return []
    position, timeline = task.verification.position, evidence.timeline
    # Fingerprints leave out what git ignores, but an edit tool says what it wrote.
    edits = (event for event in evidence.events[position:] if event["kind"] == "edit")
    written = {file for edit in edits for file in edit["paths"]}
    files = {version.file for version in timeline.changed_since(position)} | (
        written - timeline.versions.keys()
    )
    paths = ((relative(board.folder, file), file in written) for file in files)
    return [path for path, by_hand in paths if path and path != board.file and _concerns(task, path, by_hand)]


def _concerns(task: Task, path: str, by_hand: bool) -> bool:
    """A task that owns nothing checks the project as a whole. One that owns "build" means what is in it."""
    owners = [owned for owned in task.paths or (".",) if holds(owned, path)]
    if by_hand or not is_artifact(path):
        return bool(owners)
    return any(owned == path or not is_artifact(path.removeprefix(f"{owned}/")) for owned in owners)


def _is_outside(board: Board, version: Version) -> bool:
    path = board.path_of(version.file)
    return path is not None and not is_artifact(path) and not board.may_change(path)


def _strays(board: Board, evidence: Evidence, outside: list[Version]) -> list[Stray]:
    """One that was undone, or that a task was widened to take in, is a stray no more."""
    widened = [path for task in board.tasks.values() for path in task.widened]
    # An agent without hooks takes the latest session, which hooks may have recorded earlier.
    has_hooks = any(e["kind"] in ("prompt", "shell", "edit") for e in evidence.events[board.proposed_at :])
    strays, first = {}, dict[str, int]()
    for version in outside:
        path = board.path_of(version.file) or ""
        if (version.owner is None and has_hooks) or any(holds(owned, path) for owned in widened):
            continue
        if evidence.timeline.differs_from(first.setdefault(path, version.index), version.file):
            strays[path] = Stray(path, version.owner or version.index)
    return list(strays.values())
