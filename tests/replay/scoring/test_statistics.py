import pytest

from realitycheck.replay.scoring.statistics import auc, rate


# The first four are the worked examples of Newcombe (1998), Statistics in Medicine 17, 857-872.
@pytest.mark.parametrize(
    ("hits", "total", "interval"),
    [
        (81, 263, [0.255, 0.366]),
        (15, 148, [0.062, 0.160]),
        (0, 20, [0, 0.161]),
        (1, 29, [0.006, 0.172]),
        (20, 20, [0.839, 1]),
        (0, 0, None),
    ],
)
def test_a_rate_has_wilsons_interval(hits, total, interval):
    assert rate(hits, total) == {"count": hits, "of": total, "interval": interval}


@pytest.mark.parametrize(
    ("failed", "passed", "value"),
    [
        ([0.9, 0.8], [0.1, 0.2], 1),
        ([0.1], [0.9, 0.8], 0),
        ([0, 0], [0, 0, 0], 0.5),
        ([0.35, 0.8], [0.1, 0.4], 0.75),
        ([0.5, 1], [0.5, 0], 0.875),
    ],
)
def test_auc_is_the_share_of_pairs_in_order_with_half_for_a_tie(failed, passed, value):
    assert auc(failed, passed)["value"] == value


def test_auc_needs_both_outcomes():
    assert (auc([], [0.5]), auc([0.5], [])) == (None, None)


def test_aucs_interval_is_repeatable_and_near_the_normal_one():
    failed, passed = [1] * 50 + [0] * 50, [0] * 100  # half of a share, whose standard error is 0.05
    assert auc(failed, passed)["interval"] == pytest.approx([0.75 - 0.049, 0.75 + 0.049], abs=0.011)
    assert auc(failed, passed) == auc(failed, passed)
