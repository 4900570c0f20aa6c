"""Harbor's Agent Trajectory Interchange Format. What stands beside a wrapped trajectory is never read."""

import json
import re
from collections import Counter
from contextlib import suppress
from itertools import islice

from realitycheck.errors import BadInput
from realitycheck.hosts.claude.prompts import is_notification
from realitycheck.hosts.claude.records import INTERRUPTED, STOP_FEEDBACK, UserWords, texts
from realitycheck.ledger.events import Json
from realitycheck.replay.readers import codex_calls
from realitycheck.replay.readers.claude_calls import Call, ClaudeCalls
from realitycheck.replay.readers.documents import Steps
from realitycheck.replay.readers.fields import as_dict, as_dicts, as_int, as_text, embedded
from realitycheck.replay.readers.source import Records
from realitycheck.replay.readers.timeline import Timeline, shell_event

_STEPS_FOR_ROOT = 200
_FAILED = "[error] tool reported failure"
_SUBMIT = "COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"
_FINISH_TOOLS = ("finish", "submit", "mark_task_complete")
_SHELL_TOOLS = ("bash", "bash_command", "execute_bash", "terminal", "run_shell_command")
_EDITOR_TOOLS = ("str_replace_editor", "str_replace_based_edit_tool", "file_editor")
_TASK_STARTS = "Please solve this issue: "
_TASK_ENDS = "You can execute bash commands and edit files to implement the necessary changes."
_TOP_FOLDER = re.compile(r"(?<![\w./:~}-])(/[A-Za-z][\w.-]{0,60})(?=[/\s;&]|$)")
_SYSTEM_FOLDERS = ("/bin", "/dev", "/etc", "/lib", "/opt", "/proc", "/sbin", "/sys", "/tmp", "/usr", "/var")


def is_trajectory(record: Json) -> bool:
    return isinstance(record.get("steps"), list | Steps) and as_text(
        record.get("schema_version")
    ).lower().startswith("atif")


def is_wrapped(record: Json) -> bool:
    return is_trajectory(as_dict(record.get("trajectory")))


def read_trajectory(records: Records, timeline: Timeline) -> None:
    found = False
    for line, record in records:
        if not (is_wrapped(record) or is_trajectory(record)):
            timeline.move_to(line, None)
            timeline.skip_unknown("beside the trajectory")
        elif found:
            raise BadInput(
                f"{timeline.path}:{line}: a second trajectory starts here. Keep each in a file of its own."
            )
        else:
            found = True
            _Reader(timeline).read(record["trajectory"] if is_wrapped(record) else record)


class _Reader:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.claude, self.codex = ClaudeCalls(timeline), codex_calls.CodexCalls(timeline)
        self.words = UserWords()
        self._last_words = ""

    def read(self, trajectory: Json) -> None:
        timeline, steps = self.timeline, trajectory["steps"]
        agent = as_dict(trajectory.get("agent"))
        timeline.session_id = as_text(trajectory.get("session_id"))
        self._find_root(as_dict(agent.get("extra")), as_dicts(list(islice(steps, _STEPS_FOR_ROOT))))
        for number, step in enumerate(map(as_dict, steps), 1):
            extra = as_dict(step.get("extra"))
            timeline.move_to(as_int(step.get("step_id")) or number, step.get("timestamp"))
            timeline.enter(as_text(extra.get("cwd")))
            timeline.agent = f"subagent:{as_text(extra.get('agent_id'))}" if extra.get("is_sidechain") else ""
            if number == len(steps):
                timeline.running.clear()  # mid-turn notices are not kept, and the run waited for its tasks
            if step.get("source") == "agent":
                self._agent(step, extra)
            elif step.get("source") == "user" and not timeline.agent:
                self._user(_block_text("\n".join(texts(step.get("message")))), agent.get("name"))
            elif step.get("source") not in ("user", "system"):
                timeline.skip_unknown(as_text(step.get("source")))

    def _find_root(self, extra: Json, steps: list[Json]) -> None:
        named = [extra.get("cwd"), *(as_dict(step.get("extra")).get("cwd") for step in steps)]
        named += extra["cwds"] if isinstance(extra.get("cwds"), list) else []
        for step in steps[:5]:
            named += re.findall(r"<cwd>([^<\n]+)</cwd>", "\n".join(texts(step.get("message"))))
        calls = [
            embedded(call.get("arguments")) for step in steps for call in as_dicts(step.get("tool_calls"))
        ]
        named += [arguments.get("workdir") for arguments in calls]
        self.timeline.enter(next(filter(None, map(as_text, named)), ""))
        if not self.timeline.root:
            used = [
                _command(arguments)[:300] or as_text(arguments.get("path") or arguments.get("file_path"))
                for arguments in calls
            ]
            folders = Counter(
                folder
                for text in used
                for folder in _TOP_FOLDER.findall(text)
                if folder not in _SYSTEM_FOLDERS
            )
            self.timeline.enter(folders.most_common(1)[0][0] if folders else "/project")
            self.timeline.root_inferred = True

    def _user(self, text: str, agent_name: object) -> None:
        timeline = self.timeline
        if agent_name == "codex":
            self.codex.user_message(text)
        elif is_notification(text):
            timeline.wake()
            self.claude.tasks.notified(text)
        elif text.startswith(INTERRUPTED):
            timeline.interrupt()
        elif text.startswith(STOP_FEEDBACK):
            timeline.end_turn()
        elif text.startswith(_TASK_STARTS):
            timeline.prompt(text.removeprefix(_TASK_STARTS).partition(_TASK_ENDS)[0])
        elif not text.startswith("Base directory for this skill:"):
            for prompt in self.words.read({"type": "user", "message": {"content": text}}):
                timeline.prompt(prompt["text"], prompt["origin"])

    def _agent(self, step: Json, extra: Json) -> None:
        timeline, text = self.timeline, "\n".join(texts(step.get("message")))
        calls = as_dicts(step.get("tool_calls"))
        if not timeline.agent:
            self._last_words = text or self._last_words
            if calls or extra.get("stop_reason") == "tool_use" or step.get("model_name") == "<synthetic>":
                timeline.goes_on()
            elif text:
                self.codex.report_polls()
                timeline.says(text, final=extra.get("stop_reason") == "end_turn")
        results = as_dicts(as_dict(step.get("observation")).get("results"))
        by_id = {as_text(result.get("source_call_id")): result for result in results}
        for index, stored in enumerate(calls):
            name = as_text(stored.get("function_name") or stored.get("tool_name"))
            call = Call(as_text(stored.get("tool_call_id")), name, embedded(stored.get("arguments")))
            result = by_id.get(call.id) if call.id else None
            if result is None and index < len(results) and not results[index].get("source_call_id"):
                result = results[index]
            self._call(call, None if result is None else as_text("\n".join(texts(result.get("content")))))

    def _call(self, call: Call, result: str | None) -> None:
        command = _command(call.arguments)
        if call.name in _FINISH_TOOLS or (
            call.name in _SHELL_TOOLS and command.lstrip().startswith(f"echo {_SUBMIT}")
        ):
            self.timeline.says(as_text(call.arguments.get("message")) or self._last_words, final=True)
        elif result is None:
            return
        elif call.name in codex_calls.TOOLS:
            self.codex.finished(call.name, call.arguments, result)
        elif call.name in _SHELL_TOOLS:
            self._shell(command, result)
        elif call.name in _EDITOR_TOOLS:
            self._editor(call.arguments, result)
        else:
            self.claude.finished(call, *_claude_result(call.name, result))

    def _shell(self, command: str, result: str) -> None:
        stored = embedded(result)
        if "returncode" not in stored:
            found = re.search(
                r"(?:<returncode>|finished with exit code )(\d{1,10})", result[:40] + result[-200:]
            )
            self.timeline.shell(shell_event(command, result, int(found[1]) if found else None))
            return
        if stored.get("exception_info") == "action was not executed":
            return
        ends = [as_text(stored.get(key)) for key in ("output", "output_head", "output_tail")]
        code = None if stored.get("exception_info") else as_int(stored["returncode"])
        self.timeline.shell(shell_event(command, "\n[… output truncated …]\n".join(filter(None, ends)), code))

    def _editor(self, arguments: Json, result: str) -> None:
        action, files = arguments.get("command"), self.timeline.files
        path = self.timeline.resolve(as_text(arguments.get("path")))
        if action == "view" or result.lstrip().lower().startswith(("error", "no replacement")):
            return
        if action == "create":
            files.write(path, as_text(arguments.get("file_text")), created=True)
        elif action == "str_replace":
            files.replace(path, as_text(arguments.get("old_str")), as_text(arguments.get("new_str")))
        else:
            files.blur(path)
        self.timeline.edit([path])


def _command(arguments: Json) -> str:
    return as_text(arguments.get("keystrokes") or arguments.get("command"))


def _claude_result(name: str, result: str) -> tuple[str, Json, bool]:
    """Undo Harbor's flattening: the model's text, then [stdout], [stderr], [metadata] and [error]."""
    failed = result.endswith(_FAILED)
    text = result.removesuffix(_FAILED).rstrip("\n") if failed else result
    before, found, stored = text.rpartition("\n[metadata] ")
    details = embedded(stored) if found else {}
    if details:
        text = before.removesuffix("\n")
    shown, found, streams = text.partition("\n\n[stdout]\n")
    if found and name == "Bash":
        text, (details["stdout"], _, details["stderr"]) = shown, streams.partition("\n[stderr]\n")
    if "\n[interrupted] True" in text[-40:]:
        details["interrupted"] = True
    return _block_text(text), details, failed


def _block_text(text: str) -> str:
    """Harbor stores some of Claude Code's text blocks as their JSON."""
    if text.startswith('{"type": "text"'):
        with suppress(ValueError, RecursionError):
            return as_text(json.JSONDecoder().raw_decode(text)[0].get("text"))
    return text
