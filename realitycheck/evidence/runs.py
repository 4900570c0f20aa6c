"""The commands that ran, and the checks among them, each tied to the content that it ran on."""

from typing import NamedTuple

from realitycheck.config.schema import ChecksConfig
from realitycheck.evidence.checks import CheckRun, find_checks, read_summary
from realitycheck.evidence.checks.model import KINDS
from realitycheck.evidence.shell import steps
from realitycheck.evidence.timeline import Timeline, absolute, relative
from realitycheck.ledger.events import BackgroundEnd, Shell

_LOG_READERS = ("cat", "tail", "head", "grep", "rg", "sed")
_AWAITED_RUNS = 10
_RUNS_IN_VIEW = 200


class Command(NamedTuple):
    event_index: int
    call: Shell  # with its background result, once that has arrived


class Run:
    def __init__(self, check: CheckRun, call: Shell, index: int, root: str, folder: str, digest: int) -> None:
        self.check = check
        self.call = call
        self.index = index  # of its event
        self.root = root  # "" if it ran outside every work tree that we know
        self.folder = folder
        self.digest = digest  # of the content that its call left
        self.position = index + 1  # it ran on the content at this position
        self.uncertain = "blind" in call  # the position is a guess, so no rule may rest on it


def own_commands(checks: ChecksConfig) -> dict[str, list[str]]:
    """A required command is a check even if nothing else says so, or it could never be seen to pass."""
    found = {command: list(kinds) for command, kinds in checks["commands"].items()}
    for command in checks["require"]:
        if command not in KINDS and not checks_in(command, found):
            found[command] = ["lint"]
    return found


def checks_in(command: str, own: dict[str, list[str]]) -> list[CheckRun]:
    """The checks that a command would run."""
    call: Shell = {"kind": "shell", "command": command, "output": "", "exit_code": 0, "is_error": False}
    return find_checks(call, own)


def _latest_of(runs: list[Run], present: int) -> list[Run]:
    latest: dict[tuple[str, str, str], Run] = {}
    for run in runs:
        if run.check.on_stash or run.check.why_unknown == "not_reached":
            continue
        key = (run.check.command, run.folder, run.check.outcome)
        # A run on the present content outranks a later one on content that has been put back since.
        if key not in latest or run.digest == present or latest[key].digest != present:
            latest.pop(key, None)
            latest[key] = run
    return list(latest.values())


class Runs:
    def __init__(self, timeline: Timeline, checks: ChecksConfig) -> None:
        self.commands: list[Command] = []
        self.all: list[Run] = []
        self.roots: set[str] = set()
        self._timeline = timeline
        self.own_commands = own_commands(checks)
        self._background: dict[str, tuple[int, list[Run]]] = {}
        self._shell_folders: dict[str, str] = {}
        self._latest: tuple[int, list[Run]] | None = None  # with the digest of the content that it holds for

    def add(self, index: int, call: Shell) -> None:
        self._latest = None
        runs = [self._place(check, index, call) for check in find_checks(call, self.own_commands)]
        if "background" in call:
            self._background[call["background"]] = (len(self.commands), runs)
        elif not runs:
            self._read_log(call)
        self.commands.append(Command(index, call))
        self.all += runs
        if "cwd_after" in call:
            self._shell_folders[call.get("agent", "")] = call["cwd_after"]

    def started(self, end: BackgroundEnd) -> float | None:
        """When the command or subagent that has ended began; for a subagent, that explains no change."""
        if end["background"] not in self._background:
            return float("inf")
        call = self.commands[self._background[end["background"]][0]].call
        return call.get("started", call.get("at"))

    def finish(self, end: BackgroundEnd) -> None:
        """The result still holds only for the content that the command started on."""
        if end["background"] not in self._background:
            return
        self._latest = None
        place, runs = self._background[end["background"]]
        index, call = self.commands[place]
        call = {**call, "output": end["output"] or call["output"]}
        if end["exit_code"] is not None or end["is_error"] is not None:
            call["exit_code"], call["is_error"] = end["exit_code"], end["is_error"]
        call.pop("background", None)
        self.commands[place] = Command(index, call)
        for run, check in zip(runs, find_checks(call, self.own_commands), strict=False):
            run.check, run.call = check, call

    def latest(self) -> list[Run]:
        """Remembered, as every rule asks for it at every stop."""
        present = self._timeline.digest
        if self._latest is None or self._latest[0] != present:
            self._latest = present, _latest_of(self.all[-_RUNS_IN_VIEW:], present)
        return list(self._latest[1])

    def _place(self, check: CheckRun, index: int, call: Shell) -> Run:
        folder = absolute(self._start_folder(call), check.directory.replace("\\", "/"))
        root = max((root for root in self.roots if relative(root, folder) is not None), key=len, default="")
        run = Run(check, call, index, root, folder, self._timeline.digest)
        if check.edits_after:
            own = [v.index for v in self._timeline.since(max(0, index - 20)) if v.owner == index]
            run.position = min(own, default=run.position)
            run.uncertain = run.uncertain or (bool(own) and check.edits_before)
        elif "started" in call:  # a subagent may have edited while the check ran
            recent = self._timeline.since(max(0, index - 50))
            during = [
                v.index for v in recent if v.owner not in (None, index) and (v.at or 0) > call["started"]
            ]
            run.position = min(during, default=run.position)
        return run

    def _start_folder(self, call: Shell) -> str:
        """Some hosts give only the folder that a command ended in, so undo its own cd."""
        if "cwd" in call or "cwd_after" not in call:
            return call.get("cwd") or call.get("root", "/")
        after = call["cwd_after"]
        moved = next((step.directory for step in reversed(steps(call["command"]))), ".")
        before = self._shell_folders.get(call.get("agent", ""), call.get("root", after))
        if moved != "." and absolute(before, moved) == after:
            return before
        return after.removesuffix("/" + moved)

    def _read_log(self, call: Shell) -> None:
        """``pytest > log`` hides a result that a later ``tail log`` shows."""
        hidden = [run for run in self.all[-_AWAITED_RUNS:] if run.check.why_unknown in ("hidden", "running")]
        if not hidden or not any(reader in call["command"] for reader in _LOG_READERS):
            return
        read = {
            word
            for step in steps(call["command"])
            if step.argv[:1] and step.argv[0] in _LOG_READERS
            for word in step.argv[1:]
        }
        for run in reversed(hidden):
            logs = {write.path for step in steps(run.call["command"]) for write in step.writes}
            if read.isdisjoint({*logs, run.call.get("output_file")}):
                continue
            summary = read_summary(call["output"])
            if summary and summary.outcome != "unknown" and set(summary.kinds) & run.check.kinds:
                run.check = run.check._replace(outcome=summary.outcome, why_unknown="", summary=summary.text)
            return
