"""What the checks say about the content as it is now."""

from typing import Literal

from realitycheck.evidence.coverage import covers, includes
from realitycheck.evidence.derive import Evidence
from realitycheck.evidence.paths import affects_checks
from realitycheck.evidence.runs import Run
from realitycheck.evidence.timeline import Version, absolute, relative

Word = Literal["tested", "implemented locally", "no changes"]


def latest_runs(evidence: Evidence) -> list[Run]:
    """The newest run of each distinct check for each outcome, oldest first. Baseline runs are left out."""
    return evidence.runs.latest()


def changed_after(evidence: Evidence, run: Run) -> list[Version]:
    """The files that make a run stale."""
    return [version for version in evidence.timeline.changed_since(run.position) if covers(run, version)]


def edited_code(evidence: Evidence, since: int) -> list[Version]:
    """The present version of each file that the agent has edited, and that could change a check's result."""
    latest = {edit.file: evidence.timeline.versions[edit.file][-1] for edit in evidence.edits(since)}
    return [v for v in latest.values() if (path := relative(v.root, v.file)) and affects_checks(path)]


def vouches_for(evidence: Evidence, run: Run, version: Version) -> bool:
    """Whether a run passed on the file's present content."""
    is_fresh = not evidence.timeline.differs_from(run.position, version.file)
    return run.check.outcome == "pass" and is_fresh and covers(run, version)


def standing_failures(evidence: Evidence) -> list[Run]:
    """Failures in the project that no later run, as wide or wider, has cancelled."""
    runs = latest_runs(evidence)
    passes = [(place, run) for place, run in enumerate(runs) if run.check.outcome == "pass"][::-1]
    return [
        run
        for place, run in enumerate(runs)
        if run.check.outcome == "fail"
        and run.root
        and not run.check.could_not_start
        and not any(later > place and includes(other, run) for later, other in passes)
        and not _is_gone(evidence, run)
    ]


def _is_gone(evidence: Evidence, run: Run) -> bool:
    """Whether what failed is no part of the project now: a scratch test, a stash or an undone experiment."""
    versions = evidence.timeline.versions
    aims = [absolute(run.folder, target) for target in run.check.targets]
    if aims and all(
        relative(run.root, aim) is None
        or (aim in versions and versions[aim][0].old is versions[aim][-1].new is None)
        for aim in aims
    ):
        return True
    changed = changed_after(evidence, run)
    return bool(changed) and all(
        any(v.old == now.new for v in versions[now.file] if v.index < run.position) for now in changed
    )


def unchecked_files(evidence: Evidence) -> list[str]:
    """Files edited by the agent, or by anyone after a pass, whose present content no check has passed on."""
    passes = [run for run in reversed(latest_runs(evidence)) if run.check.outcome == "pass"]
    edited = {edit.file for edit in evidence.edits(0)}
    unchecked = []
    for file, versions in evidence.timeline.versions.items():
        version = versions[-1]
        path = relative(version.root, file)
        if not path or not affects_checks(path) or any(vouches_for(evidence, run, version) for run in passes):
            continue
        if file in edited or any(covers(run, version) for run in passes):
            unchecked.append(evidence.name(file))
    return sorted(unchecked)


def strongest_word(evidence: Evidence, unchecked: list[str]) -> Word:
    edits = evidence.edits(0)
    if not edits and not unchecked:
        return "no changes"
    passes = [run for run in latest_runs(evidence) if run.check.outcome == "pass"]
    versions = [evidence.timeline.versions[edit.file][-1] for edit in edits]
    is_vouched = any(vouches_for(evidence, run, version) for run in passes for version in versions)
    return (
        "tested"
        if is_vouched and not unchecked and not standing_failures(evidence)
        else "implemented locally"
    )


def describe_result(run: Run) -> str:
    """How a run ended, in words that finish "`pytest` …"."""
    check = run.check
    if check.outcome == "unknown":
        return {
            "running": "was started in the background and has not finished",
            "no_tests": "collected no tests",
            "not_reached": "was not reached",
        }.get(check.why_unknown, "ran, and its result was hidden")
    verb = "passed" if check.outcome == "pass" else "could not start" if check.could_not_start else "failed"
    return f"{verb} ({check.summary})" if check.summary else verb
