"""What a shell command did to files, and what its output shows of them."""

import re
from collections.abc import Iterator

from realitycheck.evidence.shell import Script, Step, is_inert, may_edit, read_script
from realitycheck.evidence.shell.model import failed, succeeded
from realitycheck.ledger.events import Shell
from realitycheck.replay.rebuild.editing import View
from realitycheck.replay.rebuild.files import Files
from realitycheck.replay.rebuild.paths import is_literal, resolve
from realitycheck.replay.rebuild.programs import PROGRAMS, follow_script

# Most commands match neither of these, and are never parsed.
_MAY_WRITE = re.compile(
    r">(?!&| ?/dev/)|\b(?:rm|mv|cp|tee|apply_?patch"
    r"|git\b[^\n|;&]{0,80}?\b(?:checkout|restore|stash|reset|commit))\b"
    r"|\b(?:g?sed|perl)\b[^\n|;&]{0,40}? -(?:-in-place|[a-zA-Z0]{0,4}i)|write_text|writeFile|\.write\("
)
_SHOWS = re.compile(
    r"(?:cd (?P<folder>[\w./@+-]+) && )?(?:cat|sed -n ['\"]?(?P<first>\d{1,7}),(?P<last>\d{1,7})p['\"]?) "
    r"['\"]?(?P<path>[\w./@+][\w./@+-]*)['\"]?"
)
_SIGNS_OF_A_CUT = (
    "truncated",
    "<persisted-output>",
    "(Bash completed with no output)",
    "Shell cwd was reset",
)


def follow_command(files: Files, event: Shell, folder: str, root: str) -> None:
    command = event["command"]
    if shown := _SHOWS.fullmatch(command.strip()):
        _learn(files, event, shown, folder)
    elif _MAY_WRITE.search(command):
        script = read_script(command)
        for index, step in _steps_that_ran(script, bool(event["is_error"])):
            here = resolve(folder, step.directory)
            _redirects(files, step, here, _input(script, index))
            if follow := PROGRAMS.get(step.program):
                follow(files, step, here, root)
            elif step.program.startswith(("python", "node")):
                follow_script(files, step, here)


def _learn(files: Files, event: Shell, shown: re.Match[str], folder: str) -> None:
    text = event["output"]
    if event["exit_code"] != 0 or event.get("tail_lost") or not text or _is_cut(text):
        return
    path = resolve(resolve(folder, shown["folder"] or "."), shown["path"])
    if not text.endswith("\n") and not shown["first"]:  # some hosts trim the output
        if files.text_of(path).strip() == text.strip():
            return
        text += "\n"
    first = int(shown["first"] or 1)
    to_the_end = not shown["last"] or (text.endswith("\n") and text.count("\n") <= int(shown["last"]) - first)
    files.saw_part(path, View(first, text if text.endswith("\n") else text + "\n"), to_the_end)


def _is_cut(text: str) -> bool:
    return any(sign in text for sign in _SIGNS_OF_A_CUT)


def _steps_that_ran(script: Script, is_error: bool) -> Iterator[tuple[int, Step]]:
    """After a failure, the blame goes to the last suspect that does more than handle files."""
    numbered = list(enumerate(script.steps))
    known = (script.status.if_nonzero if is_error else script.status.if_zero) or 0
    if is_error and (suspects := [index for index, _ in numbered if script.status.suspects & failed(index)]):
        known |= failed(max(suspects, key=lambda index: (not is_inert(script.steps[index]), index)))
    failures = sum(failed(index) for index, _ in numbered)
    for index, step in numbered:
        needs_a_failure = step.needs & failures & ~known
        needs_what_failed = step.needs & (known & failures) // failed(0) * succeeded(0)
        if not (needs_a_failure or needs_what_failed or (known & failed(index) and is_inert(step))):
            yield index, step


def _redirects(files: Files, step: Step, folder: str, given: str | None) -> None:
    targets: list[tuple[str, bool]] = list(step.writes)
    text = _printed(step, given)
    if step.program == "tee":
        appends = bool({"-a", "--append"}.intersection(step.argv))
        targets += [(word, appends) for word in step.argv[1:] if not word.startswith(("-", "/dev/"))]
    for name, appends in targets:
        if not is_literal(path := resolve(folder, name)):
            continue
        if text is not None and (step.program == "tee" or name == step.stdout):
            (files.append if appends else files.write)(path, text)
        elif files.under(path) or may_edit(Step(("tee", path))):  # a log is no edit
            files.blur(path, overwritten=not appends)


def _input(script: Script, index: int) -> str | None:
    if script.steps[index].stdin is None and index and script.steps[index - 1].piped_to[:1] == (index,):
        return _printed(script.steps[index - 1], script.steps[index - 1].stdin)
    return script.steps[index].stdin


def _printed(step: Step, given: str | None) -> str | None:
    """A step's output, where its words and its input settle that."""
    words = step.argv[1:]
    if step.program == "tee" or (step.program == "cat" and words in ((), ("-",))):
        return given
    if step.program in ("", ":", "true"):
        return ""
    if any("$" in word or "`" in word for word in words):
        return None
    if step.program == "echo":
        flag = words[0] if words[:1] in (("-n",), ("-e",)) else ""
        text = " ".join(words[bool(flag) :]) + ("" if flag == "-n" else "\n")
        return _unescaped(text) if flag == "-e" else text
    if step.program == "printf" and words[:1] == ("%s\\n",):
        return "".join(f"{word}\n" for word in words[1:])
    return (
        _unescaped(words[0]) if step.program == "printf" and len(words) == 1 and "%" not in words[0] else None
    )


def _unescaped(text: str) -> str | None:
    text = text.replace("\\n", "\n").replace("\\t", "\t")
    return None if "\\" in text else text
