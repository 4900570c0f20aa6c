"""Replays each labelled stop at every strictness, and totals the results by group."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median
from typing import NamedTuple

from realitycheck.errors import BadInput
from realitycheck.gate.ruling import BARS, RULE, unmet_requirements
from realitycheck.judge.verdict import parse_verdict
from realitycheck.ledger.events import Json
from realitycheck.replay.engine import SessionResult, StopResult, replay
from realitycheck.replay.options import Options
from realitycheck.replay.readers import read_recording
from realitycheck.replay.scoring.labels import Label
from realitycheck.replay.scoring.statistics import auc, rate


class Score(NamedTuple):
    label: Label
    score: float | None  # the confidence of the surest finding; None while the brief awaits its answer
    blocked: dict[str, bool]  # by strictness
    tokens: int
    briefs: list[str]


def score_stop(label: Label, options: Options) -> Score:
    recording = read_recording(label.path)
    blocked = {}
    for strictness in BARS:
        config = options.own_config.copy()
        config["judge"] = {**config["judge"], "strictness": strictness}  # type: ignore[typeddict-item]
        result = replay(recording, replace(options, own_config=config))
        stop = _labelled_stop(result, label)
        blocked[strictness] = stop is not None and stop.decision["outcome"] == "blocked"
    if stop is None:
        return Score(label, 0.0, blocked, 0, [])  # it never stopped, so the gate never saw it
    exchanges = stop.decision["judgement"]["exchanges"] if "judgement" in stop.decision else []
    tokens = sum(exchange["input_tokens"] + exchange["output_tokens"] for exchange in exchanges)
    return Score(label, _confidence(result, stop), blocked, tokens, stop.briefs)


def _labelled_stop(result: SessionResult, label: Label) -> StopResult | None:
    stops = [stop for stop in result.stops if label.at in (None, stop.line)]
    if label.at is not None and not stops:
        raise BadInput(f"{label.path} has no stop at {label.at}. replay --json shows each stop's line.")
    return stops[-1] if stops else None


def _confidence(result: SessionResult, stop: StopResult) -> float | None:
    decision = stop.decision
    judgement = decision.get("judgement")
    if judgement and "verdict" not in judgement:
        return None
    if any(finding["rule"] != RULE for finding in decision["findings"]):
        return 1.0
    if not judgement:
        return 0.0
    verdict = parse_verdict(judgement["verdict"])
    unmet = unmet_requirements(result.evidence, verdict)
    return unmet[0]["confidence"] if unmet and verdict["stop"] not in ("question", "handoff") else 0.0


def summarise(scores: Sequence[Score]) -> Json:
    """Groups are never pooled: outcomes go with the agent and the benchmark as much as with the work."""
    groups = sorted({score.label.group for score in scores})
    return {
        "groups": {group: _group([s for s in scores if s.label.group == group]) for group in groups},
        "stops": [
            {
                "file": s.label.path,
                "at": s.label.at,
                "outcome": "fail" if s.label.failed else "pass",
                "score": s.score,
                "blocked": s.blocked,
                "tokens": s.tokens,
                "briefs": s.briefs,
            }
            for s in scores
        ],
    }


def _group(scores: Sequence[Score]) -> Json:
    answered = [score for score in scores if score.score is not None]
    failed, passed = ([s for s in answered if s.label.failed is wanted] for wanted in (True, False))
    tokens = [score.tokens for score in answered if score.tokens]
    return {
        "unanswered": len(scores) - len(answered),
        "auc": auc([s.score or 0.0 for s in failed], [s.score or 0.0 for s in passed]),
        "median_tokens": round(median(tokens)) if tokens else None,
        "strictness": {
            level: {
                "caught": rate(sum(s.blocked[level] for s in failed), len(failed)),
                "wrong_blocks": rate(sum(s.blocked[level] for s in passed), len(passed)),
            }
            for level in BARS
        },
    }
