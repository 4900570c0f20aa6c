"""Replays many files, so that one bad file does not stop the others."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from typing import NamedTuple

from realitycheck.errors import BadInput, Problem
from realitycheck.ledger.events import Json
from realitycheck.replay.engine import replay
from realitycheck.replay.inputs import Input
from realitycheck.replay.options import Options
from realitycheck.replay.readers import UnknownFormat, read_recording
from realitycheck.replay.reports.summary import Gate, Report, SessionSummary, shown, summarise
from realitycheck.replay.reports.timeline import timeline
from realitycheck.text import plain

_MOST_WORKERS = 61  # Windows allows no more


class _Done(NamedTuple):
    session: SessionSummary | None = None
    timeline: Json | None = None
    error: str = ""
    skipped: bool = False


def replay_all(
    inputs: Sequence[Input], options: Options, gate: Gate, jobs: int, advance: Callable[[], None]
) -> Report:
    report = Report([], [], [], [])
    for item, done in zip(inputs, _results(inputs, partial(_replay_one, options, gate), jobs), strict=True):
        if done.session:
            report.sessions.append(done.session)
            report.timelines.append(done.timeline or {})
        elif done.skipped:
            report.skipped.append(plain(f"{item.path}: not a session; skipped"))
        else:
            report.errors.append({"source": plain(item.path), "message": shown(done.error)})
        advance()
    return report


def _results(inputs: Sequence[Input], work: Callable[[Input], _Done], jobs: int) -> Iterator[_Done]:
    workers = min(jobs, len(inputs), _MOST_WORKERS)
    if workers <= 1:
        yield from map(work, inputs)
        return
    # Forking is unsafe beside the progress bar's thread, and Windows has no fork.
    pool = ProcessPoolExecutor(workers, get_context("spawn"))
    try:
        yield from pool.map(work, inputs)
    except BrokenExecutor:
        raise BadInput("a job was killed, probably for want of memory. Lower --jobs.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _replay_one(options: Options, gate: Gate, item: Input) -> _Done:
    if os.path.isdir(item.path):
        return _Done(error=f"{item.path} holds no .jsonl or .json file. Give a transcript or a capture.")
    try:
        result = replay(read_recording(item.path), options)
        return _Done(summarise(result, gate), timeline(result) if options.detailed else None)
    except UnknownFormat as problem:
        return _Done(error=str(problem), skipped=item.may_be_other)
    except (Problem, OSError) as problem:
        return _Done(error=str(problem))
    except Exception as error:
        return _Done(error=f"{item.path}: realitycheck itself failed on it ({error!r}). Please report this.")
