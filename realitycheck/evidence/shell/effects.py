"""Whether a step could change the project's files, judged by its words alone."""

import re
from collections.abc import Sequence

from realitycheck.evidence.shell.model import Step, program_name, word_set

_EDITORS = word_set(
    "mv rm cp patch apply_patch touch truncate ln install rsync unzip dd ed ex sd sponge unlink dos2unix "
    "black isort autopep8 yapf autoflake pyupgrade rustfmt swiftformat shfmt 2to3 protoc"
)
_READERS = word_set(
    ": true false echo printf cd pushd popd pwd set unset export source . test [ sleep wait trap read "
    "break continue ls tree cat bat head tail less more nl tac grep egrep fgrep rg ag ack fd find sed awk "
    "gawk cut tr sort uniq wc column paste join fold rev tee xargs jq yq od xxd hexdump strings file stat "
    "du df which whereis type command hash basename dirname realpath readlink date env printenv whoami id "
    "uname hostname nproc free uptime ps pgrep top lsof kill pkill killall jobs disown mkdir rmdir mktemp "
    "chmod chown tar gzip gunzip zip seq yes clear man ldd ldconfig nm objdump readelf base64 md5sum "
    "sha256sum shasum git apt apt-get apt-cache dpkg apk yum dnf brew pip gem venv virtualenv gofmt "
    "goimports prettier open ss netstat ulimit umask alias shopt exec"
)
_GIT_EDITS = word_set(
    "checkout switch restore apply am stash reset revert merge rebase pull cherry-pick clean mv rm"
)
_ONLY_LOOKS = word_set(
    "--check --check-only -check --diff --dry-run --list-different --verify-no-changes --lint"
)
_FIX_FLAGS = word_set(
    "--fix --write --apply --apply-unsafe --in-place --autocorrect --autocorrect-all --auto-correct "
    "--fix-only --update-snapshots --updateSnapshot --snapshot-update"
)
_SHORT_FIX_FLAGS = {
    **dict.fromkeys(("gofmt", "goimports", "gofumpt", "prettier"), "-w"),
    **dict.fromkeys(("clang-format", "yq"), "-i"),
    **dict.fromkeys(("jest", "vitest"), "-u"),
    "rubocop": "-a -A",
    "find": "-delete",
}
_TOOLS_WITH_TASKS = word_set(
    "npm pnpm yarn bun deno turbo nx biome dprint cargo go golangci-lint ruff hatch poe mise task rake "
    "composer dotnet terraform buf prisma zig dart mix swift"
)
_INTERPRETERS = ("python", "node", "ruby", "perl", "php", "bun", "deno", "tsx")
_WRITING_CODE = (
    r"""open\([^\n]{0,200}?["'][wax][bt+]{0,2}["']|\.write_(?:text|bytes)\(|(?:write|append)File|"""
    r"File\.write|file_put_contents|shutil\.(?:copy|move|rmtree)|os\.(?:remove|rename|replace)|"
    r"\.unlink|renameSync|rmSync|inplace=True"
)
_FIXING_TASK = (
    r"(?:^|[-:_])(?:fix|fmt|format|write|generate|codegen|tidy)(?:$|[-:_])|[a-z](?:Apply|Format)$|:apply$"
)
_SCRATCH = r"^(?:/private)?(?:/tmp|/var/tmp|/var/folders|/dev)/|^\$\{?(?:TMP|TEMP)|^\$\(mktemp"
_ARTEFACT = (
    r"\.(?:log|out|err|output|tmp|pid|o|pyc|egg-info)/?$|(?:^|[/_.-])(?:logs?|out|output|results?)\.txt$|"
    r"(?:^|/)(?:__pycache__|node_modules|\.\w+_cache|\.coverage|coverage|dist|build|target)/?$"
)


def may_edit(step: Step) -> bool:
    if any(_matters(write.path) for write in step.writes):
        return True
    program, arguments = step.program, step.argv[1:]
    operands = [word for word in arguments if not word.startswith("-")]
    if program == "git":
        return _git_edits(arguments)
    if program in ("sed", "gsed", "perl", "ruby") and any(
        re.match(r"-[a-zA-Z0]{0,4}i|--in-pl", a) for a in arguments
    ):
        return program not in ("perl", "ruby") or any(re.match(r"-[pnlaw0]*i", a) for a in arguments)
    if program in ("tee", "rm", "touch", "mv", "cp"):
        return any(map(_matters, operands[-1:] if program == "cp" else operands)) or (
            not operands and program == "rm"
        )
    if program == "find" and "-exec" in arguments:
        return may_edit(Step(arguments[arguments.index("-exec") + 1 :][:20]))
    if set(_SHORT_FIX_FLAGS.get(program, "").split()).intersection(arguments):
        return True
    if program in _INTERPRETERS and re.search(_WRITING_CODE, " ".join((*arguments, step.stdin or ""))):
        return True
    if (program in _READERS and program != "prettier") or _ONLY_LOOKS.intersection(arguments):
        return False
    if program in _EDITORS or _FIX_FLAGS.intersection(arguments):
        return True
    return any(re.search(_FIXING_TASK, word) and "check" not in word for word in _task_names(step, operands))


def is_inert(step: Step) -> bool:
    """Whether the step only reads, prints or moves files, and runs none of the project's code."""
    if step.program == "find" and "-exec" in step.argv[:-1]:
        return program_name(step.argv[step.argv.index("-exec") + 1]) in _READERS | _EDITORS
    if not step.argv:
        return True
    projects_own = "/" in step.argv[0] and "bin/" not in step.argv[0]  # such as ./test
    return not projects_own and (step.program in _READERS or step.program in _EDITORS)


def git_verb(arguments: Sequence[str]) -> Sequence[str]:
    """Git's arguments from the subcommand on."""
    for index, word in enumerate(arguments):
        if not word.startswith("-") and (index == 0 or arguments[index - 1] not in ("-C", "-c")):
            return arguments[index:]
    return ("",)


def _git_edits(arguments: Sequence[str]) -> bool:
    verb, *rest = git_verb(arguments)
    if verb in ("checkout", "switch") and rest[:1] in (["-b"], ["-B"], ["-c"]):
        return len(rest) > 2
    if verb == "reset":
        return bool({"--hard", "--merge", "--keep"}.intersection(rest))
    if verb == "stash":
        return rest[:1] not in (["list"], ["show"], ["drop"], ["clear"])
    leaves_files = {"--cached", "--staged", "--check", "--stat", "--dry-run", "-n"}.intersection(rest)
    return verb in _GIT_EDITS and (not leaves_files or "--worktree" in rest)


def _task_names(step: Step, operands: list[str]) -> list[str]:
    if step.program in ("make", "just", "mvn", "mvnw", "gradle", "gradlew"):
        return operands
    if step.program not in _TOOLS_WITH_TASKS:
        return []
    return operands[:2] if operands[:1] in (["run"], ["mod"], ["task"]) else operands[:1]


def _matters(path: str) -> bool:
    return not re.search(f"{_SCRATCH}|{_ARTEFACT}", path)
