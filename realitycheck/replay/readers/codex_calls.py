"""Codex's tool calls and user messages, in a rollout or a trajectory."""

import re
import shlex

from realitycheck.hosts.claude.records import texts
from realitycheck.ledger.events import Json
from realitycheck.replay.readers.fields import as_dict, as_int, as_text, embedded
from realitycheck.replay.readers.timeline import OUTPUT_CHARACTERS, Timeline, shell_event
from realitycheck.replay.rebuild.patch import BEGIN
from realitycheck.text import both_ends

SHELL_TOOLS = ("exec_command", "shell", "shell_command", "local_shell", "container.exec")
TOOLS = (*SHELL_TOOLS, "apply_patch", "write_stdin")
_UNSEEN_TOOLS = ("wait_agent", "wait", "exec", "js_repl")

_EXIT = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,10})$", re.MULTILINE)
_RUNNING = re.compile(r"^Process running with session ID (\d+)$", re.MULTILINE)
_CONTEXT = re.compile(
    r"# AGENTS\.md instructions|<(?:[a-z]+[_ ][a-z_ ]{1,40}|INSTRUCTIONS|image)[ >]|</image>"
    r"|Warning: (?:apply_patch|The maximum)"
)
_IDE_REQUEST = "## My request for Codex:"


class CodexCalls:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self._processes: dict[str, str] = {}  # the output so far, by session id
        self._polled: dict[str, None] = {}  # those that printed more since their last event

    def user_message(self, content: object, mid_turn: bool = False) -> bool:
        """Take a message in the user's role, and say whether any of it was the user's."""
        words = []
        for text in map(str.strip, texts(content)):
            if text.startswith("<hook_prompt"):
                self.timeline.end_turn()
            elif text.startswith("<turn_aborted>"):
                self.timeline.interrupt()
            elif text.startswith("<skill>"):
                self.timeline.prompt(text.removeprefix("<skill>").removesuffix("</skill>"), "command_body")
            elif not (_CONTEXT.match(text) and (text.endswith(">") or text[0] != "<")):
                words.append(text.rpartition(_IDE_REQUEST)[2])
            elif folder := re.search(r"<cwd>([^<\n]+)</cwd>", text):
                self.timeline.enter(as_text(folder[1]))
        self.timeline.prompt("\n".join(words), mid_turn=mid_turn)
        return any(words)

    def finished(self, name: str, arguments: Json, result: str) -> None:
        if name == "request_user_input":
            self._answers(arguments, embedded(result))
            return
        if name in _UNSEEN_TOOLS:
            self.timeline.unseen(name, result)
            return
        if name.startswith("mcp__"):
            self.timeline.mcp_call(name)
        if name not in TOOLS:
            return
        output, code, process = _split(result)
        if name == "apply_patch":
            if code == 0 or output.startswith("Success"):
                self._patch(as_text(arguments.get("input") or arguments.get("patch")), "")
        elif name == "write_stdin":
            self._poll(str(as_int(arguments.get("session_id"))), output, code)
        elif code is not None or process:  # with neither, it was refused and never ran
            self._shell(arguments, output, code, process)

    def report_polls(self) -> None:
        """Before a stop: record what has been read from processes that are still going."""
        for process in self._polled:
            self._report(process, self._processes[process], None)
        self._polled = {}

    def _shell(self, arguments: Json, output: str, code: int | None, process: str) -> None:
        command = arguments.get("cmd") or arguments.get("command")
        folder = as_text(arguments.get("workdir") or arguments.get("working_directory"))
        if isinstance(command, list):
            argv = [as_text(word) for word in command]
            if len(argv) == 2 and argv[1].startswith(BEGIN):
                if code == 0:
                    self._patch(argv[1], folder)
                return
            command = (
                argv[-1] if len(argv) > 2 and argv[-2] in ("-c", "-lc", "-Command") else shlex.join(argv)
            )
        event = shell_event(as_text(command), output, code)
        if process:
            event["background"] = process
            self._processes[process] = both_ends(output, OUTPUT_CHARACTERS)
        self.timeline.shell(event, folder)

    def _patch(self, patch: str, folder: str) -> None:
        self.timeline.edit(self.timeline.files.patch(self.timeline.resolve(folder), patch))

    def _poll(self, process: str, output: str, code: int | None) -> None:
        if process not in self._processes:
            return
        self._processes[process] = both_ends(self._processes[process] + output, OUTPUT_CHARACTERS)
        if code is not None:
            self._polled.pop(process, None)
            self._report(process, self._processes.pop(process), code)
        elif output.strip():
            self._polled[process] = None

    def _report(self, process: str, output: str, code: int | None) -> None:
        is_error = None if code is None else code != 0
        self.timeline.add(
            {
                "kind": "background_end",
                "background": process,
                "output": output,
                "exit_code": code,
                "is_error": is_error,
            }
        )

    def _answers(self, arguments: Json, result: Json) -> None:
        asked = arguments.get("questions")
        questions = {
            as_text(as_dict(item).get("id")): as_text(as_dict(item).get("question"))
            for item in (asked if isinstance(asked, list) else ())
        }
        lines = []
        for key, answer in as_dict(result.get("answers")).items():
            if isinstance(chosen := as_dict(answer).get("answers"), list) and chosen:
                lines.append(f"Q: {questions.get(key, key)}\nA: {', '.join(map(as_text, chosen))}")
        self.timeline.prompt("\n".join(lines), "answer")


def _split(result: str) -> tuple[str, int | None, str]:
    """The output, the exit code and, while it still runs, the process's session id."""
    if "output" in (stored := embedded(result)):
        return as_text(stored["output"]), as_int(as_dict(stored.get("metadata")).get("exit_code")), ""
    header, found, output = result.partition("\nOutput:")
    if not found:
        return result, None, ""
    code, process = _EXIT.search(header), _RUNNING.search(header)
    return output.removeprefix("\n"), int(code[1]) if code else None, process[1] if process else ""
