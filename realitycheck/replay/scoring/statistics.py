"""Rates and AUC with 95% intervals."""

import math
import random
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from realitycheck.ledger.events import Json

_Z = 1.96
_RESAMPLES = 1_000


def rate(hits: int, total: int) -> Json:
    """With Wilson's interval, which stays honest at 0 and at small totals."""
    if not total:
        return {"count": 0, "of": 0, "interval": None}
    share, spread = hits / total, _Z**2 / total
    middle = (share + spread / 2) / (1 + spread)
    half = _Z * math.sqrt(share * (1 - share) / total + spread / (4 * total)) / (1 + spread)
    return {
        "count": hits,
        "of": total,
        "interval": [round(max(0, middle - half), 3), round(middle + half, 3)],
    }


def auc(failed: Sequence[float], passed: Sequence[float]) -> Json | None:
    """The chance that a failed run scores above a passing one, with a seeded bootstrap interval."""
    if not failed or not passed:
        return None
    draw = random.Random(0).choices
    resampled = sorted(
        _auc(draw(failed, k=len(failed)), draw(passed, k=len(passed))) for _ in range(_RESAMPLES)
    )
    tail = _RESAMPLES // 40
    interval = [round(resampled[tail], 3), round(resampled[-tail - 1], 3)]
    return {"value": round(_auc(failed, passed), 3), "interval": interval}


def _auc(failed: Sequence[float], passed: Sequence[float]) -> float:
    ordered = sorted(passed)
    doubled_wins = sum(bisect_left(ordered, score) + bisect_right(ordered, score) for score in failed)
    return doubled_wins / (2 * len(failed) * len(passed))
