"""Claude Code's background shells and subagents, from their launch to their result."""

import re

from realitycheck.hosts.claude.prompts import notification_event, tag
from realitycheck.ledger.events import BackgroundEnd, Json
from realitycheck.replay.readers.fields import as_dict, as_int, as_text
from realitycheck.replay.readers.timeline import Timeline

_OUTPUT_FILE = re.compile(r"tasks[/\\]([\w-]{1,64})\.output")
_EXITED = re.compile(r"\[exited with code (\d{1,10})\]")


class Tasks:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.on_record: set[str] = set()  # agent ids and launching calls whose tool calls we have
        self._shells: dict[str, BackgroundEnd] = {}  # the latest that is known of each
        self._agents: dict[str, tuple[str, str]] = {}  # the launching call and the description

    def shell_started(self, task_id: str, command: str) -> None:
        self._shells[task_id] = {
            "kind": "background_end",
            "background": task_id,
            "output": "",
            "exit_code": None,
            "is_error": None,
        }
        if not self.timeline.agent:
            self.timeline.start_task(task_id, "shell", command)

    def agent_returned(self, call_id: str, arguments: Json, details: Json, text: str) -> None:
        named = re.search(r"agentId: ([\w-]{1,64})", text)
        agent_id = as_text(details.get("agentId")) or (named[1] if named else call_id)
        kind = as_text(arguments.get("subagent_type")) or "subagent"
        what = f"{kind}: {as_text(arguments.get('description'))}"
        self._agents[agent_id] = call_id, what
        if details.get("isAsync") or text.startswith("Async agent launched"):
            self.timeline.start_task(agent_id, "subagent", what)
        else:
            self._agent_ended(agent_id, text)

    def notified(self, text: str) -> None:
        for notice in text.split("<task-notification>")[1:]:
            event = notification_event(notice)
            if tag(notice, "status") not in ("", "running"):
                self._ended(event["background"], event["output"], event["exit_code"])

    def stream_notified(self, record: Json) -> None:
        summary = as_text(record.get("summary"))
        code = notification_event(f"<summary>{summary}</summary>")["exit_code"]
        task_id = as_text(record.get("task_id"))
        if task_id in self.timeline.running:
            self._ended(task_id, summary if task_id in self._agents else "", code)

    def polled(self, arguments: Json, details: Json, text: str) -> None:
        task = as_dict(details.get("task")) or details
        if (task.get("status") or tag(text, "status")) in ("running", "pending", ""):
            return
        parts = [as_text(task.get(name)) or tag(text, name) for name in ("output", "stdout", "stderr")]
        code = as_int(task.get("exitCode", tag(text, "exit_code")))
        self._ended(_task_id(arguments), "\n".join(filter(None, parts)), code)

    def killed(self, arguments: Json) -> None:
        self._ended(_task_id(arguments), "", None)

    def read_output(self, place: str, output: str) -> None:
        """``place`` is a path or a command, which may name a task's output file."""
        names = set(_OUTPUT_FILE.findall(place)) if ".output" in place else set()
        if len(names) != 1 or (task_id := names.pop()) not in self._shells or not output.strip():
            return
        if exited := _EXITED.search(output[-200:]):
            self._ended(task_id, output, int(exited[1]))
        else:
            self._report(task_id, output, None)

    def _ended(self, task_id: str, output: str, code: int | None) -> None:
        was_running = self.timeline.running.pop(task_id, None)
        if task_id in self._agents:
            self._agent_ended(task_id, output)
        elif (known := self._shells.get(task_id)) and (was_running or output or code != known["exit_code"]):
            self._report(task_id, output, code)

    def _report(self, task_id: str, output: str, code: int | None) -> None:
        event = self._shells[task_id] = self._shells[task_id].copy()
        event["output"] = output or event["output"]
        if code is not None:
            event["exit_code"], event["is_error"] = code, code != 0
        event.pop("agent", None)
        self.timeline.add(event)

    def _agent_ended(self, agent_id: str, report: str) -> None:
        call_id, what = self._agents.pop(agent_id)
        if not self.on_record & {agent_id, call_id}:
            self.timeline.unseen(what, report)


def _task_id(arguments: Json) -> str:
    return next(
        (
            as_text(arguments[key])
            for key in ("task_id", "bash_id", "shell_id", "agentId")
            if key in arguments
        ),
        "",
    )
