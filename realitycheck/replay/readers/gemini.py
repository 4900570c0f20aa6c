"""Gemini CLI's sessions: one JSON document, or JSON Lines in which a message is written anew as it grows."""

import hashlib
import re
from pathlib import PurePosixPath

from realitycheck.hosts.claude.records import texts
from realitycheck.ledger.events import Json
from realitycheck.replay.readers.fields import as_dict, as_dicts, as_int, as_text
from realitycheck.replay.readers.source import Records
from realitycheck.replay.readers.timeline import Timeline, shell_event
from realitycheck.replay.rebuild.editing import View
from realitycheck.replay.rebuild.paths import is_absolute, resolve

_CONTEXT = (
    "<session_context>",
    "<hook_context>",
    "<state_snapshot>",
    "This is the Gemini CLI.",
    "System: Please continue",
)
_REFERENCES = "--- Content from referenced files ---"
_AGENT_TOOLS = ("invoke_agent", "delegate_to_agent", "codebase_investigator", "generalist")
_TRAILER = re.compile(r"(Error|Exit Code|Signal|Background PIDs|Process Group PGID): (.*)")
_WRITTEN = re.compile(
    r"(?:new file|overwrote file|modified file): (\S[^\n]{0,1000}?)(?:\.(?:\s|$)| \(\d| with provided)"
)
_NO_FEEDBACK = "Gemini CLI stores a hook's feedback as a user message, so it cannot be told from a prompt."


def is_session(record: Json) -> bool:
    return "sessionId" in record and "projectHash" in record


def read_session(records: Records, timeline: Timeline) -> None:
    reader = _Reader(timeline)
    for line, record in records:
        if "$set" in record or is_session(record):
            fields = as_dict(record.get("$set", record))
            timeline.session_id = as_text(fields.get("sessionId")) or timeline.session_id
            reader.project_hash = as_text(fields.get("projectHash")) or reader.project_hash
            for number, message in enumerate(as_dicts(fields.get("messages")), 1):
                reader.read(line if "$set" in record else number, message)
        elif "id" in record:
            reader.read(line, record)
        # Rewinds and patches change what the model remembers, not what was done.
        elif "$rewindTo" not in record and "$patch" not in record:
            timeline.move_to(line, None)
            timeline.skip_unknown(as_text(record.get("type")))
    timeline.limits.add(_NO_FEEDBACK)


class _Reader:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.project_hash = ""
        self._seen: set[tuple[str, str]] = set()

    def read(self, line: int, message: Json) -> None:
        timeline, kind = self.timeline, message.get("type")
        timeline.move_to(line, message.get("timestamp"))
        content = message.get("content")
        parts = texts(
            [part for part in content if not as_dict(part).get("thought")]
            if isinstance(content, list)
            else content
        )
        text, message_id = "".join(parts), as_text(message.get("id")) or str(line)
        if text and self._is_new(message_id, ""):
            if kind == "user":
                self._user(texts(message.get("displayContent")) or parts)
            elif kind == "gemini":
                timeline.says(text)
            elif kind == "error":
                timeline.goes_on()
            elif text.startswith("Request cancelled"):
                timeline.interrupt()
        for index, call in enumerate(as_dicts(message.get("toolCalls"))):
            if self._is_new(message_id, f"call {index}"):
                timeline.goes_on()
            if call.get("status") in ("success", "error") and self._is_new(message_id, f"result {index}"):
                timeline.move_to(line, call.get("timestamp"))
                self._call(call)

    def _is_new(self, message_id: str, part: str) -> bool:
        new = (message_id, part) not in self._seen
        self._seen.add((message_id, part))
        return new

    def _user(self, parts: list[str]) -> None:
        for part in parts:
            if part.startswith("<session_context>") and (
                named := re.search(r"Workspace Directories:\*\*\s+- (.+)", part)
            ):
                self.timeline.enter(as_text(named[1].strip()))
        text = "\n".join(part for part in parts if not part.lstrip().startswith(_CONTEXT))
        self.timeline.prompt(text.partition(_REFERENCES)[0].partition("<hook_context>")[0])

    def _call(self, call: Json) -> None:
        name, arguments = call.get("name"), as_dict(call.get("args"))
        responses = [
            as_dict(as_dict(part.get("functionResponse")).get("response"))
            for part in as_dicts(call.get("result"))
        ]
        output = "".join(as_text(response.get("output")) for response in responses).strip(" ")
        if output.startswith("<untrusted_context>"):
            output = output.removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")
        path = as_text(arguments.get("file_path") or arguments.get("absolute_path"))
        if name == "run_shell_command":
            self._shell(arguments, output)
        elif call["status"] != "success":
            return
        elif name in ("write_file", "replace") and path:
            self._edit(
                name, self._locate(path, output), arguments, output, as_dict(call.get("resultDisplay"))
            )
        elif name == "read_file" and path:
            whole = len(arguments) == 1 and "has been truncated" not in output[:200]
            self.timeline.files.saw_part(self._locate(path, ""), View(int(whole), output), whole)
        elif name == "ask_user":
            self.timeline.prompt(as_text(call.get("resultDisplay")) or output, "answer")
        elif name in _AGENT_TOOLS:
            self.timeline.unseen(as_text(arguments.get("agent_name") or name), output)
        elif as_text(name).startswith("mcp_"):  # mcp_SERVER_TOOL
            self.timeline.mcp_call(as_text(name).replace("_", "__", 2))

    def _shell(self, arguments: Json, result: str) -> None:
        before, found, output = result.partition("Output: ")
        command = as_text(arguments.get("command"))
        if result.startswith(("Command is running in background", "Command moved to background")):
            self.timeline.shell(shell_event(command, result, None))
            return
        if not found or not (before == "" or before.startswith("Command: ")):
            return  # refused, so it never ran
        lines, trailer = output.split("\n"), {}
        while len(lines) > 1 and (field := _TRAILER.fullmatch(lines[-1])) and field[1] not in trailer:
            trailer[field[1]] = field[2]
            lines.pop()
            if field[1] == "Exit Code":
                if lines[-1] == "Error: (none)":
                    lines.pop()
                break
        killed = trailer.get("Signal", "0") not in ("0", "(none)")
        code = as_int(trailer.get("Exit Code", None if killed else 0))
        output = "\n".join(lines)
        event = shell_event(command, "" if output == "(empty)" else output + "\n", code)
        self.timeline.shell(event, as_text(arguments.get("dir_path") or arguments.get("directory")))

    def _edit(self, name: object, path: str, arguments: Json, output: str, shown: Json) -> None:
        files = self.timeline.files
        if original := as_text(shown.get("originalContent")):
            files.saw(path, original)
        if name == "write_file" or isinstance(shown.get("newContent"), str):
            files.write(
                path, as_text(shown.get("newContent", arguments.get("content"))), "new file" in output[:60]
            )
        else:
            everywhere = (
                bool(arguments.get("allow_multiple"))
                or (as_int(arguments.get("expected_replacements")) or 1) > 1
            )
            files.replace(
                path, as_text(arguments.get("old_string")), as_text(arguments.get("new_string")), everywhere
            )
        self.timeline.edit([path])

    def _locate(self, path: str, output: str) -> str:
        """The session names its project only by a hash, which one of a file's folders may match."""
        written = _WRITTEN.search(output[:1200])
        full = resolve("", written[1] if written else path)
        if not self.timeline.root and is_absolute(full) and len(full) < 1000:
            for folder in map(str, PurePosixPath(full).parents):
                by_hash = hashlib.sha256(folder.encode()).hexdigest() == self.project_hash
                if by_hash or (not is_absolute(path) and resolve(folder, path) == full):
                    self.timeline.enter(folder)
                    self.timeline.files.rebase(folder)
                    break
        return self.timeline.resolve(path)
