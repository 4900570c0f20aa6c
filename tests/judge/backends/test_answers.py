import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from realitycheck.judge.backends.answers import verdict_in
from realitycheck.judge.model import JudgeError
from tests.support.judges import SCHEMA, VERDICT

BARE = json.dumps(VERDICT)


@pytest.mark.parametrize(
    "text",
    [
        BARE,
        f"```json\n{json.dumps(VERDICT, indent=2)}\n```",
        f'The function {{x}} returns {{"a": oops}}, so:\n{BARE}\nHope that helps {{',
        f'<think>{{"summary": "a draft", "claims_passing": []}}</think>{BARE}',
        f'{BARE}\nFor example {{"summary": "only a part"}}',
        f'{{"level": "info"}}\n[{BARE}]',
    ],
)
def test_the_verdict_is_found(text):
    assert verdict_in(text, SCHEMA, (0, 0)) == VERDICT


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Fine.",
        "[]",
        BARE[:-5],
        json.dumps(SCHEMA),
        '{"a":' * 100_000,
        '{"' * 500_000,
        f'{{"a": {"9" * 9999}}}',
    ],
    ids=lambda text: text[:20],
)
def test_no_verdict(text):
    with pytest.raises(JudgeError, match="held no verdict"):
        verdict_in(text, SCHEMA, (0, 0))


@given(st.text(), st.text(alphabet='{}[]":,\\ a1\n'))
def test_braces_in_strings_and_noise_after_it_change_nothing(summary, noise):
    verdict = VERDICT | {"summary": summary}
    assert verdict_in(json.dumps(verdict) + noise, SCHEMA, (0, 0)) == verdict
    with contextlib.suppress(JudgeError):
        assert verdict_in(noise + BARE, SCHEMA, (0, 0)) == VERDICT
