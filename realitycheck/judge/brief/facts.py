"""What the ledger shows that no rule blocks on, for the judge to weigh."""

from collections.abc import Iterable, Iterator

from realitycheck.config.schema import Config
from realitycheck.evidence.derive import Evidence
from realitycheck.evidence.freshness import (
    changed_after,
    describe_result,
    latest_runs,
    standing_failures,
    unchecked_files,
)
from realitycheck.evidence.integrity import review_tests
from realitycheck.evidence.paths import is_artifact
from realitycheck.evidence.placeholders import find_placeholders
from realitycheck.judge.brief import ledgers
from realitycheck.text import one_line

_MOST_LINES = 12


def describe(evidence: Evidence, since: int, config: Config) -> Iterator[str]:
    files = evidence.file_versions(since)
    yield from _list("Checks, oldest first", _checks(evidence), newest=True) or ["No recognised check ran."]
    yield from _list("Edited, with no passing check since", unchecked_files(evidence))
    yield from _list("The number of tests fell", _falls_in_test_count(evidence, since))

    tests = review_tests(files)
    was_red = any(
        run.check.outcome == "fail" and "test" in run.check.kinds
        for run in evidence.runs.all
        if run.index >= since
    )
    altered = [f"{t.path}: {t.name}: {t.what.replace('_', ' ')}" for t in tests if t.what != "added"]
    yield from _list(
        f"Existing tests that were altered{' (a test run had failed)' if was_red else ''}", altered
    )
    added = [test.path for test in tests if test.what == "added"]
    yield from _list(
        "Tests written in this session", (f"{p}: {added.count(p)}" for p in dict.fromkeys(added))
    )
    if config["judge"]["include_diff"]:
        yield from _list(
            "Placeholders added", (f"{p.path}:{p.line}: {p.text}" for p in find_placeholders(files))
        )

    yield from _other_changes(evidence, since)
    unseen = (f"{e['what']}: {e['report']}" for e in evidence.events[since:] if e["kind"] == "unseen")
    yield from _list(
        "Work whose tool calls are not on record, with its own report (a claim)", unseen, newest=True
    )
    running = evidence.stops[-1].get("running", [])
    yield from _list("Still running", (f"{task['type']}: {task['description']}" for task in running))
    for title, items in ledgers.lists(evidence):
        yield from _list(title, items)


def _list(title: str, items: Iterable[str], newest: bool = False) -> list[str]:
    everything = list(items)
    shown = everything[-_MOST_LINES:] if newest else everything[:_MOST_LINES]
    cut = [f"- [… {len(everything) - len(shown)} more cut …]"] if len(everything) > len(shown) else []
    return [f"{title}:", *(f"- {one_line(item, 400)}" for item in shown), *cut] if shown else []


def _checks(evidence: Evidence) -> Iterator[str]:
    failures = standing_failures(evidence)
    for run in latest_runs(evidence):
        if (
            run.check.outcome == "fail"
            and not run.check.could_not_start
            and not any(run is f for f in failures)
        ):
            continue
        content = "files changed since" if changed_after(evidence, run) else "on the present content"
        place = f" in {evidence.name(run.folder)}" if run.folder != evidence.root else ""
        yield f"`{one_line(run.check.command, 140)}`{place} {describe_result(run)}; {content}"


def _falls_in_test_count(evidence: Evidence, since: int) -> Iterator[str]:
    totals: dict[tuple[str, str], list[int]] = {}
    for run in evidence.runs.all:
        if run.index >= since and run.check.passed is not None and not run.check.on_stash:
            totals.setdefault((run.check.command, run.folder), []).append(
                run.check.passed + (run.check.failed or 0)
            )
    for (command, _), counts in totals.items():
        if counts[-1] < max(counts):
            yield f"`{command}` ran {max(counts)} tests earlier, and {counts[-1]} last"


def _other_changes(evidence: Evidence, since: int) -> Iterator[str]:
    timeline = evidence.timeline
    theirs = {
        v.file
        for v in timeline.since(since + 1)
        if v.owner is None and timeline.differs_from(since + 1, v.file)
    }
    names = sorted(name for name in map(evidence.name, theirs) if not is_artifact(name))
    yield from _list("Also changed, by the user, git or a tool that is not recorded (not shown)", names)
    written = {
        path for event in evidence.events[since:] if event["kind"] == "edit" for path in event["paths"]
    }
    yield from _list(
        "Written by the agent, but unchanged, ignored by git or outside the project (not shown)",
        sorted(map(evidence.name, written - timeline.versions.keys())),
    )
    earlier = {v.file for v in timeline.since(0) if v.owner is not None and v.index < since}
    yield from _list(
        "Changed by the agent for earlier requests (not shown)", sorted(map(evidence.name, earlier))
    )
