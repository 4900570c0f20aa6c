"""Codex's rollouts."""

from realitycheck.hosts.claude.records import texts
from realitycheck.ledger.events import Json
from realitycheck.replay.readers.codex_calls import CodexCalls
from realitycheck.replay.readers.fields import as_dict, as_text, embedded
from realitycheck.replay.readers.source import Records
from realitycheck.replay.readers.timeline import Timeline

_KINDS = ("session_meta", "turn_context", "response_item", "event_msg", "compacted")
_BOOKKEEPING = ("compacted", "world_state", "token_usage_record")
_OTHER_ITEMS = ("message", "reasoning", "ghost_snapshot", "compaction", "compaction_summary")


def is_rollout(record: Json) -> bool:
    return record.get("type") in _KINDS and isinstance(record.get("payload"), dict)


def read_rollout(records: Records, timeline: Timeline) -> None:
    reader = _Reader(timeline)
    for line, record in records:
        timeline.move_to(line, record.get("timestamp"))
        kind, payload = as_text(record.get("type")), as_dict(record.get("payload"))
        if kind == "response_item":
            reader.item(payload)
        elif kind == "event_msg":
            reader.event(payload)
        elif kind in ("session_meta", "turn_context"):
            timeline.enter(as_text(payload.get("cwd")))
            timeline.session_id = timeline.session_id or as_text(payload.get("id"))
        elif kind not in _BOOKKEEPING:
            timeline.skip_unknown(kind)


class _Reader:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.calls = CodexCalls(timeline)
        self._open: dict[str, tuple[str, Json]] = {}
        self._started = self._prompted = False  # of the running turn; older clients mark no turns

    def item(self, item: Json) -> None:
        kind, call_id = as_text(item.get("type")), as_text(item.get("call_id"))
        if kind == "message" and item.get("role") == "user":
            self._prompted |= self.calls.user_message(item.get("content"), self._started and self._prompted)
        elif kind == "message" and item.get("role") == "assistant":
            if item.get("phase") != "commentary":
                self.calls.report_polls()
                self.timeline.says(
                    "\n".join(texts(item.get("content"))), final=item.get("phase") == "final_answer"
                )
        elif kind.endswith("_call"):
            self.timeline.goes_on()
            arguments = embedded(item.get("arguments") or item.get("action")) or {"input": item.get("input")}
            name = as_text(item.get("name")) or kind.removesuffix("_call")
            if (namespace := as_text(item.get("namespace"))).startswith("mcp__"):
                name = f"{namespace}__{name}"
            self._open[call_id] = name, arguments
        elif kind.endswith("_output") and call_id in self._open:
            self.calls.finished(*self._open.pop(call_id), as_text("\n".join(texts(item.get("output")))))
        elif kind not in _OTHER_ITEMS and not kind.endswith("_output"):
            self.timeline.skip_unknown(kind)

    def event(self, event: Json) -> None:
        kind = event.get("type")
        if kind in ("task_started", "turn_started"):
            self.timeline.wake()
            self._started, self._prompted = True, False
        elif kind in ("task_complete", "turn_complete"):
            self.timeline.end_turn()
            self._started = False
        elif kind == "turn_aborted":
            self.timeline.interrupt()
            self._started = False
        elif kind == "error":
            self.timeline.goes_on()
