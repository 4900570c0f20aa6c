"""Whether the proof of a check may lie where the ledger cannot see: in CI, a git hook or a wrapper."""

import re

from realitycheck.evidence.checks import out_of_sight, read_summary
from realitycheck.evidence.checks.tasks import TASK_RUNNERS, is_vague
from realitycheck.evidence.claims.commands import KIND_OF_PROGRAM
from realitycheck.evidence.derive import Evidence
from realitycheck.evidence.paths import language
from realitycheck.evidence.runs import Run
from realitycheck.evidence.shell import Step, read_script
from realitycheck.evidence.timeline import absolute, relative
from realitycheck.ledger.events import Shell

_EVENTS_IN_VIEW = 500
_INTERPRETERS = (
    "python",
    "node",
    "ruby",
    "perl",
    "php",
    "bun",
    "deno",
    "tsx",
    "ts-node",
    "bash",
    "sh",
    "Rscript",
)
_PROBES = ("curl", "wget", "http", "nc", "ping", "dig", "sqlite3", "psql", "mysql", "redis-cli", "openssl")
_CI = r"(?i)actions/runs|check-runs|pipelines?\b|jenkins|circleci|buildkite|/ci\b"
_STARTS_A_RUNNER = r"subprocess|child_process|os\.system|pytest|unittest|doctest|runtests|node:test"
_HOOK_SPEAKS = r"(?i)husky|lefthook|pre-(?:commit|push)|lint-staged|\.\.\.passed"
_READS_A_LOG = r"\b(?:cat|tail) [^|;&]{0,200}\.(?:log|out\w*)\b"
_COUNTS_PASSES = r"grep [^|;&]{0,40}(?i:pass|\bok\b|✓)"
_QUIET_BUILD_TOOL = r"(?:mvn|gradle)w? (?:[^|;&]{0,200} )?(?:-q|--quiet)\b[^|;>]{0,200}2>&1 ?\| ?tail"
_RUN_PLUGINS = ("gradle:build", "mvn:verify", "mvn:install", "mvn:package")
_NAMES = {
    "test": r"test|spec|e2e",
    "typecheck": r"type|tsc|build|compil",
    "build": r"build|compil|make|bundle|setup",
    "lint": r"lint|style|format",
}
_GENERAL_NAME = r"check|verif|valid|(?<![a-z])(?:ci|qa|all|gate)(?![a-z])"
_SUCCESS = r"(?i)\b(?:pass(?:ed|es|ing)?|ok|success\w*|succeeded|clean|built|compiled)\b|[✓✔✅]"


def proof_may_be_hidden(evidence: Evidence, kind: str, since: int, *, probes_count: bool = False) -> bool:
    """``probes_count`` where a throwaway script may be all that was meant, as in "my three cases pass"."""
    is_current = True
    for event in reversed(evidence.events[max(since, len(evidence.events) - _EVENTS_IN_VIEW) :]):
        if event["kind"] == "unseen":
            return True
        if event["kind"] == "prompt" and is_current and _reports_a_pass(event["text"][-4_000:]):
            return True
        is_current = is_current and not event.get("changes")
        if event["kind"] == "shell" and _may_hide(evidence, event, kind, probes_count):
            return True
    return False


def agent_may_have_read(run: Run) -> bool:
    """Whether a result that we cannot read was there for the agent to see."""
    if run.check.why_unknown != "hidden":
        return False
    command, output = run.call["command"], run.call["output"]
    if run.call.get("tail_lost") or re.search(r"<persisted-output>|Output too large", output[:400]):
        return True
    if re.search(r"\| ?(?:e?grep|rg) (?:-\w*v|[^|;&]{0,80}(?i:error|fail|\.ts|src/))", command):
        # It searched for faults, so silence is an answer.
        return not re.search(r"(?i)\b(?:error|fail)(?:ed)?\b|\A[1-9]\d*\s*\Z", output)
    if re.search(r"\bFAIL|[1-9]\d{0,8} fail|\bError\b|\[ERROR\]", output):
        return False
    if output.strip().isdigit() and re.search(r"\| ?(?:wc -l|grep -\w*c)", command):
        return (int(output.strip()[:9]) > 0) == bool(re.search(_COUNTS_PASSES, command))
    if re.search(_QUIET_BUILD_TOOL, command):
        return True
    # A test runner's first lines say nothing of the rest.
    is_partial = re.search(r"\| ?head\b", command) and not re.search(r"\| ?(?:e?grep|rg)\b", command)
    if is_partial and "test" in run.check.kinds and not _is_task(run):
        return False
    return bool(set(re.findall(_SUCCESS, output[-2_000:])) - set(re.findall(_SUCCESS, command)))


def may_include(run: Run, kind: str) -> bool:
    """Whether a task of another kind, such as ``npm test`` or ``make check``, may have run this kind too."""
    if kind == "lint" and "build" in run.check.kinds and "Linting" in run.call["output"]:
        return True
    if not _is_task(run):
        return False
    if kind == "lint" and run.check.runner.startswith(_RUN_PLUGINS):
        return True
    if run.check.runner.startswith("pre-commit") or is_vague(run.check.runner.partition(":")[2] or "test"):
        return True
    words = set(re.findall(r"[a-z][\w-]+", run.call["output"][:2_000]))
    return any(KIND_OF_PROGRAM.get(word) == kind for word in words)


def _is_task(run: Run) -> bool:
    """Whether the project says what it runs, and so what it prints."""
    family = run.check.runner.partition(":")[0]
    return family in TASK_RUNNERS or family in ("script", "tox", "nox", "pre-commit")


def _may_hide(evidence: Evidence, call: Shell, kind: str, probes_count: bool) -> bool:
    command, output = call["command"], call["output"]
    runs_hooks = "git " in command and ("commit" in command or "push" in command)
    if runs_hooks and (re.search(_HOOK_SPEAKS, output) or read_summary(output)):
        return True
    if not out_of_sight(command):
        # A log that something else wrote, such as a watcher.
        return bool(re.search(_READS_A_LOG, command)) and _shows_a_pass(output)
    if probes_count or _shows_a_pass(output):
        return True
    script = read_script(command)
    unknown = (step for step in script.steps if step.argv and out_of_sight(step.text))
    return not script.understood or any(_is_wrapper(evidence, call, step, kind) for step in unknown)


def _reports_a_pass(prompt: str) -> bool:
    """The user pasted a result, or says what CI found."""
    return _shows_a_pass(prompt) or bool(re.search(r"\bCI (?:(?:is|was|shows) green|passed)", prompt))


def _shows_a_pass(output: str) -> bool:
    summary = read_summary(output)
    return bool(summary and summary.outcome == "pass" and summary.passed)


def _is_wrapper(evidence: Evidence, call: Shell, step: Step, kind: str) -> bool:
    if step.program in _PROBES:
        return bool(re.search(_CI, step.text))
    operands = [word for word in step.argv[1:] if not word.startswith("-")]
    is_interpreted = step.program in _INTERPRETERS or (
        step.program in ("go", "cargo") and "run" in operands[:1]
    )
    if is_interpreted and (
        step.stdin is not None or not {"-c", "-e", "-p", "--eval"}.isdisjoint(step.argv[1:3])
    ):
        return bool(re.search(_STARTS_A_RUNNER, f"{step.text} {step.stdin}"))
    script = next((word for word in step.argv[:4] if language(word)), "")
    file = absolute(absolute(call.get("cwd") or call.get("root", "/"), step.directory), script)
    versions = evidence.timeline.versions.get(file) if script else None
    if versions and versions[0].old is None:  # the agent's own
        if call["is_error"] or call["exit_code"]:
            return False
        if any(re.search(_STARTS_A_RUNNER, evidence.contents.get(v.new or "", "")) for v in versions[-2:]):
            return True
    if not is_interpreted or language(script) == "shell":
        return True
    if script and not any(relative(root, file) for root in evidence.runs.roots):
        return False
    is_named = re.search(f"{_NAMES.get(kind, '.')}|{_GENERAL_NAME}", " ".join(operands[:3]).lower())
    return bool(is_named or (kind in ("test", "any") and re.search(_SUCCESS, call["output"][-2_000:])))
