"""Programs whose effect on files can be told from their arguments."""

import posixpath
import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from itertools import pairwise

from realitycheck.evidence.shell import Step, may_edit
from realitycheck.replay.rebuild.files import Files
from realitycheck.replay.rebuild.paths import is_literal, resolve
from realitycheck.replay.rebuild.sed import apply_sed

_NAME = r"""(?:['"]([^'"\n]{1,300})['"]|(\w{1,60}))"""
_SCRIPT_WRITES = re.compile(
    rf"""\bopen\({_NAME}, ?['"][wa]|\bwriteFileSync\({_NAME},"""
    rf"""|\bPath\({_NAME}\)\.write_text|\b(\w{{1,60}})\.write_text"""
)
_SCRIPT_NAMES = re.compile(
    r"""\b(\w{1,60}) ?= ?(?:(?:pathlib\.)?Path\()?['"]([^'"\n]{1,300})['"]\)?;?$""", re.MULTILINE
)


def follow_script(files: Files, step: Step, folder: str) -> None:
    """An inline script changes the files that it names and opens for writing."""
    code = "\n".join((*step.argv[1:], step.stdin or ""))
    names = dict(_SCRIPT_NAMES.findall(code))
    for found in _SCRIPT_WRITES.finditer(code):
        name = found[1] or found[3] or found[5] or names.get(found[2] or found[4] or found[6] or found[7], "")
        if (
            name
            and is_literal(path := resolve(folder, name))
            and (files.under(path) or may_edit(Step(("tee", path))))
        ):
            files.blur(path)


def _operands(words: Sequence[str]) -> list[str]:
    return [word for word in words if word and not word.startswith("-")]


def _flags(words: Sequence[str]) -> str:
    return "".join(word[1:] for word in words if word.startswith("-") and not word.startswith("--"))


def _expand(files: Files, folder: str, word: str) -> list[str]:
    """The path that a word names, or the known files that it matches."""
    path = resolve(folder, word)
    if is_literal(path):
        return [path]
    parent = posixpath.dirname(path)
    return [
        known
        for known in files.under(parent)
        if posixpath.dirname(known) == parent and fnmatchcase(known, path)
    ]


def _remove(files: Files, step: Step, folder: str, root: str) -> None:
    # Forced or recursive removal says nothing of whether an unknown file was there.
    was_a_file = not set(_flags(step.argv)) & set("rRf") and "--force" not in step.argv
    for path in (path for word in _operands(step.argv[1:]) for path in _expand(files, folder, word)):
        for known in files.under(path) or ([path] if was_a_file and may_edit(Step(("rm", path))) else []):
            files.delete(known)


def _move_or_copy(files: Files, step: Step, folder: str, root: str) -> None:
    *words, last = _operands(step.argv[1:]) or [""]
    target = resolve(folder, last)
    if not is_literal(target) or "t" in _flags(step.argv):
        return
    for source in (path for word in words for path in _expand(files, folder, word)):
        looks_like_folder = "." in posixpath.basename(source) and "." not in posixpath.basename(target)
        known = files.under(target)
        into = (
            len(words) > 1
            or last.endswith(("/", "."))
            or (known != [target] and (known or looks_like_folder))
        )
        new = posixpath.join(target, posixpath.basename(source)) if into else target
        is_tree = set(_flags(step.argv)) & set("rRa")
        for name in files.under(source) or ([] if is_tree else [source]):
            (files.move if step.program == "mv" else files.copy)(name, new + name.removeprefix(source))


def _edit_in_place(files: Files, step: Step, folder: str, root: str) -> None:
    words = step.argv[1:]
    if not any(re.match(r"-[Ernpslaw0]{0,5}i|--in-place", word) for word in words):
        return
    scripts = [word for flag, word in pairwise(words) if re.fullmatch(r"-[a-zA-Z0]{0,5}[ef]", flag)]
    operands = [word for word in _operands(words) if word not in scripts]
    if not scripts:
        scripts, operands = operands[:1], operands[1:]
    plain = step.program != "perl" and not set(_flags(words)) & set("Ernzf")
    for path in (path for word in operands for path in _expand(files, folder, word)):
        text = files.text_of(path) or None
        for script in scripts:
            text = apply_sed(script, text) if plain and text is not None else None
        if text is None:
            files.blur(path)
        else:
            files.rewrite(path, text)


def _apply_patch(files: Files, step: Step, folder: str, root: str) -> None:
    files.patch(folder, step.stdin or "".join(step.argv[1:2]))


def _git(files: Files, step: Step, folder: str, root: str) -> None:
    words = list(step.argv[1:])
    while words[:1] in (["-C"], ["-c"]) and len(words) > 1:
        folder = resolve(folder, words[1]) if words[0] == "-C" else folder
        del words[:2]
    verb, *rest = words or [""]
    after_dashes = [resolve(folder, word) for word in rest[rest.index("--") + 1 :]] if "--" in rest else []
    if verb in ("rm", "mv") and "--cached" not in rest:
        PROGRAMS[verb](files, step._replace(argv=tuple(words)), folder, root)
    elif verb == "commit":
        files.commit()
    elif verb == "stash":
        _stash(files, rest, after_dashes or [root])
    elif verb == "reset" and "--hard" in rest and _operands(rest) in ([], ["HEAD"]):
        files.restore(root)
    elif verb in ("checkout", "restore") and may_edit(step) and "b" not in _flags(rest).lower():
        other_commit = any(word.startswith(("--source", "-s")) for word in rest) or (
            after_dashes and _operands(rest[: rest.index("--")]) not in ([], ["HEAD"])
        )
        for path in after_dashes or [resolve(folder, word) for word in _operands(rest)]:
            if not other_commit:
                files.restore(path)
            for known in files.under(path) if other_commit else ():
                files.blur(known)


def _stash(files: Files, words: list[str], paths: list[str]) -> None:
    action = words[0] if words and not words[0].startswith("-") else "push"
    if action in ("push", "save"):
        files.stash(
            paths, untracked_too=bool({"-u", "--include-untracked", "-a", "--all"}.intersection(words))
        )
    elif action in ("pop", "apply"):
        files.unstash(keep=action == "apply")


PROGRAMS: dict[str, Callable[[Files, Step, str, str], None]] = {
    "rm": _remove,
    "git": _git,
    **dict.fromkeys(("mv", "cp"), _move_or_copy),
    **dict.fromkeys(("sed", "gsed", "perl"), _edit_in_place),
    **dict.fromkeys(("apply_patch", "applypatch"), _apply_patch),
}
