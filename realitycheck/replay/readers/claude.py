"""Claude Code's transcripts, and its ``--output-format stream-json``."""

import math
from collections import deque

from realitycheck.hosts.claude.prompts import is_notification, tag
from realitycheck.hosts.claude.records import INTERRUPTED, STOP_FEEDBACK, UserWords, own_text, seconds, texts
from realitycheck.ledger.events import Json
from realitycheck.replay.readers.claude_calls import Call, ClaudeCalls
from realitycheck.replay.readers.claude_subagents import Subagent, SubagentFiles
from realitycheck.replay.readers.fields import as_dict, as_dicts, as_text
from realitycheck.replay.readers.source import Records
from realitycheck.replay.readers.timeline import Timeline, shell_event

STREAM = "claude-code-stream-json"

_MESSAGES = ("user", "assistant")
_BOOKKEEPING = frozenset(
    [
        "agent-color",
        "agent-name",
        "agent-setting",
        "ai-title",
        "atis-latch",
        "bridge-session",
        "call-started",
        "cost-state",
        "custom-title",
        "file-history-snapshot",
        "last-prompt",
        "mode",
        "permission-mode",
        "pr-link",
        "rate_limit_event",
        "stream_event",
        "summary",
        "tag",
        "tool_progress",
        "tool_use_summary",
        "tools-used",
        "worktree-state",
    ]
)
_FINAL_REASONS = ("end_turn", "stop_sequence", "refusal")


def is_transcript(record: Json) -> bool:
    kind = as_text(record.get("type"))
    if kind in _MESSAGES:
        return isinstance(record.get("message"), dict) and not is_stream(record)
    return bool(kind) and any(key in record for key in ("sessionId", "leafUuid", "isSnapshotUpdate"))


def is_stream(record: Json) -> bool:
    return (
        record.get("type") in (*_MESSAGES, "system") and "session_id" in record and "parentUuid" not in record
    )


def read_transcript(records: Records, timeline: Timeline) -> None:
    reader = _Reader(timeline)
    subagents = SubagentFiles(timeline.path, timeline.warnings)
    line = 0
    for line, record in records:
        if subagents and record.get("type") in _MESSAGES:
            for agent, inner in subagents.until(seconds(record.get("timestamp")) or 0):
                reader.from_subagent(line, agent, inner)
        reader.read(line, record)
    for agent, inner in subagents.until(math.inf):
        reader.from_subagent(line, agent, inner)
    reader.deliver_queued()


def read_stream(records: Records, timeline: Timeline) -> None:
    reader = _Reader(timeline)
    for line, record in records:
        reader.read(line, record)
    timeline.goes_on()  # a turn that ended has a result record


class _Reader:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.calls = ClaudeCalls(timeline)
        self.words = UserWords()
        self._open: dict[str, tuple[Call, str]] = {}  # with the folder that it started in
        self._agent_types: dict[str, str] = {}  # by launching call
        self._seen: set[str] = set()
        self._queue: deque[str] = deque()
        self._taken: list[str] = []  # off the queue, and perhaps never stored as an attachment
        self._user_command = ""
        self._working = False

    def read(self, line: int, record: Json) -> None:
        kind, timeline = as_text(record.get("type")), self.timeline
        if kind in _BOOKKEEPING or kind.startswith("api-request"):
            return
        parent = as_text(record.get("parent_tool_use_id"))
        if parent or record.get("isSidechain"):
            self.from_subagent(line, Subagent(as_text(record.get("agentId")) or parent, "", parent), record)
            return
        if kind == "progress":
            data = as_dict(record.get("data"))
            if isinstance(data.get("message"), dict):
                agent = Subagent(as_text(data.get("agentId")), "", as_text(record.get("parentToolUseID")))
                self.from_subagent(line, agent, data["message"])
            return
        if self._is_repeat(record):
            return
        timeline.move_to(line, record.get("timestamp"))
        timeline.session_id = (
            as_text(record.get("sessionId") or record.get("session_id")) or timeline.session_id
        )
        timeline.enter(as_text(record.get("cwd")))
        if handler := _HANDLERS.get(kind):
            handler(self, record)
        else:
            timeline.skip_unknown(kind)

    def from_subagent(self, line: int, agent: Subagent, record: Json) -> None:
        if record.get("type") not in _MESSAGES or self._is_repeat(record):
            return
        timeline = self.timeline
        if record["type"] == "assistant":
            self.calls.tasks.on_record.update(filter(None, (agent.id, agent.call_id)))
        main_folder = timeline.cwd
        timeline.agent = f"{agent.type or self._agent_types.get(agent.call_id) or 'subagent'}:{agent.id}"
        timeline.move_to(line, record.get("timestamp"))
        timeline.enter(as_text(record.get("cwd")))
        self._tools(record)
        timeline.agent, timeline.cwd = "", main_folder or timeline.cwd

    def deliver_queued(self) -> None:
        for text in self._taken:
            self.timeline.prompt(text, mid_turn=True)
        self._taken = []

    def _is_repeat(self, record: Json) -> bool:
        """Resuming copies records, and a subagent's may be both nested and in its own file."""
        uuid = as_text(record.get("uuid"))
        repeat = uuid in self._seen
        if uuid:
            self._seen.add(uuid)
        return repeat

    def _assistant(self, record: Json) -> None:
        self.deliver_queued()
        message = as_dict(record.get("message"))
        message_id, reason = as_text(message.get("id")), message.get("stop_reason")
        if record.get("isApiErrorMessage") or record.get("error") or message.get("model") == "<synthetic>":
            self._working = False
            self.timeline.goes_on()
        elif self._tools(record) or reason == "tool_use":
            self._working = True
            self.timeline.goes_on(message_id)
        else:
            self._working = False
            self.timeline.says("\n".join(texts(message.get("content"))), message_id, reason in _FINAL_REASONS)

    def _user(self, record: Json) -> None:
        timeline = self.timeline
        self._tools(record)
        for text in texts(as_dict(record.get("message")).get("content")):
            self._host_text(text)
        if record.get("turnOrigin") == "scheduled":
            timeline.wake()
        for prompt in self.words.read(record):
            if prompt["origin"] == "plan":
                timeline.wake()
            if not record.get("isSynthetic"):
                self._taken = [text for text in self._taken if text != prompt["text"]]
                timeline.prompt(prompt["text"], prompt["origin"])

    def _host_text(self, text: str) -> None:
        timeline = self.timeline
        if text.startswith(INTERRUPTED):
            timeline.interrupt()
        elif text.startswith(STOP_FEEDBACK):
            timeline.end_turn()
        elif is_notification(text):
            timeline.wake()
            self.calls.tasks.notified(text)
        elif text.startswith("<bash-input>"):
            timeline.wake()
            self._user_command = tag(text, "bash-input")
        elif text.startswith("<bash-stdout>") and self._user_command:
            output = f"{tag(text, 'bash-stdout')}\n{tag(text, 'bash-stderr')}".strip()
            timeline.shell(shell_event(as_text(self._user_command), output, None))
        elif text.startswith("<command-name>"):
            timeline.wake()

    def _attachment(self, record: Json) -> None:
        attachment = as_dict(record.get("attachment"))
        if attachment.get("type") == "queued_command":
            for text in filter(is_notification, texts(attachment.get("prompt"))):
                self.calls.tasks.notified(text)
            self._taken = self._taken[1:]
            for prompt in self.words.read(record):
                self.timeline.prompt(prompt["text"], mid_turn=True)

    def _queue_operation(self, record: Json) -> None:
        """Older clients keep a mid-turn message nowhere but in the log of their queue."""
        operation = record.get("operation")
        if operation == "enqueue":
            self._queue.append("\n".join(texts(record.get("content"))))
        elif operation == "popAll":
            self._queue.clear()
        elif self._queue:
            text = self._queue.popleft()
            if operation == "remove" and is_notification(text):
                self.calls.tasks.notified(text)
            elif operation == "remove" and self._working and not text.startswith(("/", "{")):
                self._taken.append(own_text(text))

    def _system(self, record: Json) -> None:
        subtype = record.get("subtype")
        if subtype in ("stop_hook_summary", "turn_duration"):
            self.timeline.end_turn()
        elif subtype == "task_notification":
            self.calls.tasks.stream_notified(record)
        elif subtype == "init":
            self.timeline.wake()

    def _result(self, record: Json) -> None:
        if record.get("is_error") or record.get("subtype") != "success":
            self.timeline.goes_on()
        self.timeline.wake()

    def _tools(self, record: Json) -> bool:
        """Follow the calls and results in a message, and say whether it makes a call."""
        blocks = as_dicts(as_dict(record.get("message")).get("content"))
        results = [block for block in blocks if block.get("type") == "tool_result"]
        details = (
            as_dict(record.get("toolUseResult") or record.get("tool_use_result")) if len(results) == 1 else {}
        )
        for block in results:
            if opened := self._open.pop(as_text(block.get("tool_use_id")), None):
                text = as_text("\n".join(texts(block.get("content"))))
                self.calls.finished(opened[0], text, details, bool(block.get("is_error")), opened[1])
        uses = [block for block in blocks if block.get("type") == "tool_use"]
        for block in uses:
            call = Call(as_text(block.get("id")), as_text(block.get("name")), as_dict(block.get("input")))
            self._open[call.id] = call, self.timeline.cwd
            if agent_type := as_text(call.arguments.get("subagent_type")):
                self._agent_types[call.id] = agent_type
        return bool(uses)


_HANDLERS = {
    "assistant": _Reader._assistant,
    "user": _Reader._user,
    "attachment": _Reader._attachment,
    "queue-operation": _Reader._queue_operation,
    "system": _Reader._system,
    "result": _Reader._result,
}
