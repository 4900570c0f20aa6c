"""What every reader does alike: place events, follow turns and find where they end."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from realitycheck.hosts.claude.records import seconds
from realitycheck.hosts.mcp_calls import mcp_event
from realitycheck.ledger.events import Event, Prompt, Running, Shell, Stop
from realitycheck.replay.rebuild.commands import follow_command
from realitycheck.replay.rebuild.files import Files
from realitycheck.replay.rebuild.paths import is_absolute, resolve
from realitycheck.replay.recording import Recording
from realitycheck.text import both_ends, count, encodable, one_line

OUTPUT_CHARACTERS = 12_000
_MAX_RUNNING = 50

_REBUILT = (
    "Edits are rebuilt from tool calls. Changes by formatters, generators, other programs or "
    "the user are missing unless the transcript shows their result."
)
NO_REQUEST = "The input does not hold the user's request."
_NO_ROOT = "The input does not name the project folder, so it was inferred from the paths used."
_UNSEEN_WORK = "Some work, such as a subagent's, has no tool calls on record; only its report is known."


@dataclass
class _Reply:
    stop: Stop
    message_id: str
    final: bool  # the host says that the turn ended here


class Timeline:
    def __init__(self, path: Path, warnings: list[str]) -> None:
        self.path, self.warnings = path, warnings
        self.limits: set[str] = set()
        self.files = Files(self.limits)
        self.running: dict[str, Running] = {}
        self.session_id = self.root = self.cwd = ""
        self.agent = ""  # the subagent whose record is being read
        self.root_inferred = False
        self._events: list[Event] = []
        self._line = 0
        self._at: float | None = None
        self._reply: _Reply | None = None
        self._turn = 0
        self._continued = False
        self._unknown: dict[str, list[int]] = {}

    def move_to(self, line: int, timestamp: object) -> None:
        self._line = line
        self._at = seconds(timestamp) or self._at

    def enter(self, folder: str) -> None:
        """The agent works in ``folder``. The first one is the project."""
        if folder != self.cwd and is_absolute(folder):
            self.cwd = resolve("", folder)
            self.root = self.root or self.cwd

    def resolve(self, path: str) -> str:
        return resolve(self.cwd, path)

    def add(self, event: Event) -> None:
        if self._reply and self._reply.final:
            self.end_turn()
        if event["kind"] == "shell" or event["kind"] == "background_end":
            event["output"] = encodable(both_ends(event["output"], OUTPUT_CHARACTERS))
        self._place(event)
        self.files.attach(event)
        self._events.append(event)

    def shell(self, event: Shell, folder: str = "") -> None:
        folder = self.resolve(folder) if folder else self.cwd
        if is_absolute(folder) and not self.root_inferred:
            event["cwd"] = folder
        follow_command(self.files, event, folder, self.root)
        self.add(event)

    def edit(self, paths: list[str]) -> None:
        self.add({"kind": "edit", "paths": paths})

    def mcp_call(self, name: str) -> None:
        if event := mcp_event(name, finished=True):
            self.add(event)

    def unseen(self, what: str, report: str) -> None:
        self.add(
            {
                "kind": "unseen",
                "what": one_line(what),
                "report": encodable(both_ends(report, OUTPUT_CHARACTERS)),
            }
        )

    def prompt(
        self,
        text: str,
        origin: Literal["typed", "answer", "plan", "plan_feedback", "command_body"] = "typed",
        mid_turn: bool = False,
    ) -> None:
        if not text.strip():
            return
        event: Prompt = {"kind": "prompt", "origin": origin, "text": encodable(text.strip())}
        if origin == "typed":
            if not mid_turn or not self._turn:
                self.wake()
                self._turn += 1
            event["turn"] = f"turn-{self._turn}"
        self.add(event)

    def says(self, text: str, message_id: str = "", final: bool = False) -> None:
        """The main agent's words, which are a stop unless more work follows."""
        earlier = self._reply
        if earlier and message_id and earlier.message_id == message_id:
            earlier.final |= final
            if not text:
                return
            text, final = f"{earlier.stop['message']}\n{text}", earlier.final
        elif earlier and earlier.final:
            self.end_turn()
        if text.strip() or final:
            stop: Stop = {"kind": "stop", "message": encodable(text.strip())}
            self._place(stop)
            if self.running:
                stop["running"] = list(self.running.values())
            self._reply = _Reply(stop, message_id, final)

    def goes_on(self, message_id: str = "") -> None:
        """A tool call or an error follows, so the words before it were no stop."""
        if self._reply and self._reply.final and not (message_id and self._reply.message_id == message_id):
            self.end_turn()
        self._reply = None

    def end_turn(self) -> None:
        if self._reply:
            if self._continued:
                self._reply.stop["continued"] = True
            self._events.append(self._reply.stop)
            # Only a Stop hook makes the agent go on with nothing new to answer.
            self._reply, self._continued = None, True

    def wake(self) -> None:
        """Something other than a Stop hook starts a turn."""
        self.end_turn()
        self._continued = False

    def interrupt(self) -> None:
        self.goes_on()
        if not self._events or self._events[-1]["kind"] != "interrupt":
            self.add({"kind": "interrupt"})

    def start_task(self, task_id: str, kind: str, description: str) -> None:
        self.running[task_id] = {"type": kind, "description": one_line(description)}
        if len(self.running) > _MAX_RUNNING:
            del self.running[next(iter(self.running))]

    def skip_unknown(self, kind: str) -> None:
        self._unknown.setdefault(one_line(kind, 40) or "untyped", [self._line, 0])[1] += 1

    def finish(self, format_name: str) -> Recording:
        reply = self._reply
        # With no word from the host, a last message that announces a step was broken off.
        if reply and (reply.final or not reply.stop["message"].endswith(":")):
            self.end_turn()
        if self._unknown:
            total = count(sum(number for _, number in self._unknown.values()), "record")
            first = next(iter(self._unknown.values()))[0]
            self.warnings.append(
                f"{self.path}:{first}: skipped {total} of unknown type ({', '.join(list(self._unknown)[:5])})"
            )
        for event in self._events if self.root else ():
            event["root"] = self.root
        contents = self.files.finish(self.root)
        session_id = self.session_id or self.path.name.partition(".")[0]
        return Recording(
            str(self.path), format_name, session_id, self._events, contents, self.warnings, self._limits()
        )

    def _limits(self) -> list[str]:
        kinds = {event["kind"] for event in self._events}
        applies = {
            NO_REQUEST: "prompt" not in kinds,
            _NO_ROOT: self.root_inferred,
            _UNSEEN_WORK: "unseen" in kinds,
            _REBUILT: bool(kinds & {"edit", "shell"}),
        }
        return [limit for limit, holds in applies.items() if holds] + sorted(self.limits)

    def _place(self, event: Event) -> None:
        event["line"] = self._line
        if self._at is not None:
            event["at"] = self._at
        if self.agent:
            event["agent"] = self.agent


def shell_event(command: str, output: str, exit_code: int | None) -> Shell:
    is_error = None if exit_code is None else exit_code != 0
    return {
        "kind": "shell",
        "command": command,
        "output": output,
        "exit_code": exit_code,
        "is_error": is_error,
    }
