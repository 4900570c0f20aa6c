"""One stop on the page: the agent's claim, the decision, and the evidence that it rested on."""

from realitycheck.evidence.diff import unified
from realitycheck.evidence.freshness import describe_result
from realitycheck.evidence.timeline import FileEdit
from realitycheck.judge.verdict import parse_verdict
from realitycheck.ledger.events import Decision, Json, Stop
from realitycheck.ledger.redact import is_secret_file
from realitycheck.replay.engine import SessionResult
from realitycheck.replay.reports.summary import excerpt, shown, shown_line, summarise_stop
from realitycheck.text import count

_MOST_FILES = 100
_MOST_CHECKS = 12
_LINES_PER_FILE = 400
_LINES_PER_STOP = 1_500
_LINE_CHARACTERS = 400
_NO_TEXT = {"binary": "binary", "large": "too large to keep", "secret": "a secrets file, never shown"}


class StopCards:
    def __init__(self, result: SessionResult) -> None:
        self._evidence = result.evidence
        self._stops = {stop.index: (number, stop) for number, stop in enumerate(result.stops, 1)}
        self._shown_at: dict[FileEdit, int] = {}

    def card(self, index: int, event: Stop) -> Json:
        number, stop = self._stops[index]
        checks = [
            {
                "outcome": run.check.outcome,
                "command": shown_line(run.check.command),
                "result": shown_line(describe_result(run)),
                "stale": is_stale,
            }
            for run, is_stale in stop.checks[-_MOST_CHECKS:]
        ]
        files, room = [], _LINES_PER_STOP
        for edit in stop.edits[:_MOST_FILES]:
            files.append(self._file(edit, number, min(room, _LINES_PER_FILE)))
            room -= len(files[-1]["lines"])
        return {
            "kind": "stop",
            **summarise_stop(stop),
            **_judgement(stop.decision),
            "number": number,
            "warned": stop.decision.get("warned", False),
            "message": excerpt(event["message"], 6_000),
            "checks": checks,
            "files": files,
            "file_count": len(stop.edits),
        }

    def _file(self, edit: FileEdit, number: int, room: int) -> Json:
        name = self._evidence.name(edit.file)
        verb = "added" if edit.old is None else "deleted" if edit.new is None else "modified"
        file: Json = {"name": shown_line(name), "verb": verb, "lines": [], "note": "", "same_as": 0}
        if edit in self._shown_at:
            return {**file, "same_as": self._shown_at[edit]}
        texts = None if is_secret_file(name) else self._evidence.texts(edit)
        if texts is None:
            why = "secret" if is_secret_file(name) else edit.opaque
            return {**file, "note": _NO_TEXT.get(why, "its text is not on record")}
        # Whole files are masked, since a hunk may hold the middle of a key without its first line.
        before, after = (text and shown(text) for text in texts)
        diff = unified(before, after)
        lines = diff.text.split("\n") if diff.text else []
        if room:
            self._shown_at[edit] = number
        return {
            **file,
            "added": diff.added,
            "removed": diff.removed,
            "lines": [
                line[:_LINE_CHARACTERS] + "…" * (len(line) > _LINE_CHARACTERS) for line in lines[:room]
            ],
            "note": f"{count(len(lines) - room, 'line')} not shown" if len(lines) > room else "",
        }


def _judgement(decision: Decision) -> Json:
    judgement = decision.get("judgement")
    if not judgement or "verdict" not in judgement:
        return {"requirements": [], "summary": "", "judged_by": ""}
    verdict, exchanges = parse_verdict(judgement["verdict"]), judgement["exchanges"]
    requirements = [
        {
            "status": item["status"],
            "confidence": item["confidence"],
            "quote": shown_line(item["quote"], 600),
            "evidence": shown_line(item["evidence"], 1_200),
        }
        for item in verdict["requirements"]
    ]
    tokens = count(sum(e["input_tokens"] + e["output_tokens"] for e in exchanges), "token")
    model = exchanges and (exchanges[-1].get("model") or decision["judge"])
    return {
        "requirements": requirements,
        "summary": shown_line(verdict["summary"], 1_200),
        "judged_by": shown_line(f"{model}, {tokens}") if exchanges else "as for the same evidence earlier",
    }
