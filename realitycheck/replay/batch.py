"""Replays many files, so that one bad file does not stop the others."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from typing import NamedTuple

from realitycheck.errors import Problem
from realitycheck.ledger.events import Json
from realitycheck.replay.engine import replay
from realitycheck.replay.inputs import Input
from realitycheck.replay.options import Options
from realitycheck.replay.readers import read_recording
from realitycheck.replay.reports.summary import Gate, Report, SessionSummary, shown, summarise
from realitycheck.text import plain


class _Done(NamedTuple):
    session: SessionSummary | None = None
    timeline: Sequence[Json] = ()
    error: str = ""


def replay_all(
    inputs: Sequence[Input], options: Options, gate: Gate, jobs: int, advance: Callable[[], None]
) -> Report:
    report = Report([], [], [], [])
    for item, done in zip(inputs, _results(inputs, partial(_replay_one, options, gate), jobs), strict=True):
        if done.session:
            report.sessions.append(done.session)
            report.timelines.append(list(done.timeline))
        else:
            report.errors.append({"source": plain(item.path), "message": shown(done.error)})
        advance()
    return report


def _results(inputs: Sequence[Input], work: Callable[[Input], _Done], jobs: int) -> Iterator[_Done]:
    if min(jobs, len(inputs)) <= 1:
        yield from map(work, inputs)
        return
    # Forking is unsafe beside the progress bar's thread, and Windows has no fork.
    pool = ProcessPoolExecutor(min(jobs, len(inputs)), get_context("spawn"))
    try:
        yield from pool.map(work, inputs)
    finally:
        pool.shutdown(cancel_futures=True)


def _replay_one(options: Options, gate: Gate, item: Input) -> _Done:
    try:
        result = replay(read_recording(item.path), options)
        return _Done(summarise(result, gate))
    except (Problem, OSError) as problem:
        return _Done(error=str(problem))
    except Exception as error:
        return _Done(error=f"{item.path}: realitycheck itself failed on it ({error!r}). Please report this.")
