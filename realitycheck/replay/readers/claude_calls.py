"""Claude Code's finished tool calls, in a transcript, a stream or a trajectory."""

import re
from typing import NamedTuple

from realitycheck.hosts.claude.records import REJECTED
from realitycheck.hosts.claude.tools import EDIT_TOOLS, SHELL_TOOLS, tool_event
from realitycheck.ledger.events import Json
from realitycheck.replay.readers.claude_tasks import Tasks
from realitycheck.replay.readers.fields import as_dict, as_dicts, as_int, as_text
from realitycheck.replay.readers.timeline import Timeline
from realitycheck.replay.rebuild.editing import View

_AGENT_TOOLS = ("Agent", "Task")
_POLL_TOOLS = ("TaskOutput", "BashOutput", "AgentOutputTool")
_KILL_TOOLS = ("TaskStop", "KillShell", "KillBash")
_NEVER_RAN = re.compile(
    rf"{REJECTED}|<tool_use_error>|PreToolUse:|Permission (to use|for this)|Hook PreToolUse"
    r"|Claude requested permissions|This (Bash )?command (requires|contains)"
    r"|\[Request interrupted by user for tool use"
)
_NUMBERED = re.compile(r"^ {0,8}(\d{1,9})[\t→](.*)$", re.MULTILINE)
_MOVED_TO_BACKGROUND = re.compile(r"Command [^\n]{0,120}?background[^\n]{0,40}?ID: ([\w-]+)")
_READ_LIMIT = 2000


class Call(NamedTuple):
    id: str
    name: str
    arguments: Json


class ClaudeCalls:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.tasks = Tasks(timeline)
        self._reruns: dict[str, str] = {}

    def finished(self, call: Call, text: str, details: Json, failed: bool, folder: str = "") -> None:
        """``text`` is what the model saw, ``details`` the host's own result where it was kept."""
        name, arguments = call.name, call.arguments
        if name in SHELL_TOOLS:
            if not (failed and _NEVER_RAN.match(text)):
                self._shell(call, text, details, failed, folder)
        elif failed:
            return
        elif name in EDIT_TOOLS:
            self._edit(call, text, details)
        elif name == "Read":
            self._read(arguments, text, as_dict(details.get("file")))
        elif name in _AGENT_TOOLS or (name == "Skill" and details.get("status") == "forked"):
            self.tasks.agent_returned(call.id, arguments, details, text)
        elif name in _POLL_TOOLS:
            self.tasks.polled(arguments, details, text)
        elif name in _KILL_TOOLS:
            self.tasks.killed(arguments)
        elif name.startswith("mcp__"):
            self.timeline.mcp_call(name)
        elif not self.timeline.agent and (event := tool_event(name, arguments, details, None)):
            if event["kind"] == "prompt":
                self.timeline.prompt(event["text"], event["origin"])
            else:
                self.timeline.add(event)

    def _shell(self, call: Call, text: str, details: Json, failed: bool, folder: str) -> None:
        command = as_text(call.arguments.get("command")) or self._reruns.get(
            as_text(call.arguments.get("rerun")), ""
        )
        if alias := re.search(r"\[rerun: (\w+)\]\s*$", text[-40:]):
            self._reruns[alias[1]] = command
            text = text[: -len(alias[0])].rstrip("\n")
        if not isinstance(details.get("stdout"), str):
            moved = _MOVED_TO_BACKGROUND.match(text)
            cut = text.startswith("<persisted-output>")
            details = {
                "backgroundTaskId": moved and moved[1],
                "persistedOutputPath": cut,
                **details,
                "stdout": text,
            }
        event = tool_event(call.name, {"command": command}, details, text if failed else None)
        if not command or not event or event["kind"] != "shell":
            return
        if folder and folder != self.timeline.cwd:
            event["cwd_after"] = self.timeline.cwd
        self.timeline.shell(event, folder)
        if "background" in event:
            self.tasks.shell_started(event["background"], command)
        else:
            self.tasks.read_output(command, event["output"])

    def _edit(self, call: Call, text: str, details: Json) -> None:
        files, arguments = self.timeline.files, call.arguments
        named = as_text(arguments.get("file_path") or arguments.get("notebook_path"))
        if not named:
            self.timeline.edit([])
            return
        path = self.timeline.resolve(named)
        if original := as_text(details.get("originalFile") or details.get("originalFileContents")):
            files.saw(path, original)
        if call.name == "Write":
            created = details.get("type") == "create" or text.startswith("File created")
            files.write(path, as_text(details.get("content", arguments.get("content"))), created)
        elif call.name == "NotebookEdit":
            files.blur(path)
        else:
            for edit in as_dicts(arguments.get("edits")) or [arguments]:
                # The host's own copy has the quotes that matched and the user's amendments.
                old = as_text(details.get("oldString", edit.get("old_string")))
                new = as_text(details.get("newString", edit.get("new_string")))
                files.replace(path, old, new, bool(edit.get("replace_all")), _patch_views(details))
        self.timeline.edit([path])

    def _read(self, arguments: Json, text: str, file: Json) -> None:
        path = as_text(arguments.get("file_path"))
        if isinstance(file.get("content"), str):
            content, first = as_text(file["content"]), as_int(file.get("startLine")) or 1
            total = as_int(file.get("totalLines"))
            reaches_end = total is not None and first + content.count("\n") >= total
        elif rows := _NUMBERED.findall(text):
            content, first = "\n".join(line for _, line in rows), int(rows[0][0])
            reaches_end = (
                len(rows) < (as_int(arguments.get("limit")) or _READ_LIMIT) and "truncated" not in text[-400:]
            )
        else:
            return
        self.tasks.read_output(path, content)
        view = View(first, content if reaches_end else content + "\n")
        self.timeline.files.saw_part(self.timeline.resolve(path), view, reaches_end)


def _patch_views(details: Json) -> list[View]:
    """The lines around an edit. The host shows tabs as spaces here, so a real read is preferred."""
    views = []
    for hunk in as_dicts(details.get("structuredPatch")):
        lines = map(as_text, hunk["lines"]) if isinstance(hunk.get("lines"), list) else ()
        text = "".join(f"{line[1:]}\n" for line in lines if line[:1] in (" ", "-"))
        views.append(View(as_int(hunk.get("oldStart")) or 0, text))
    return views
