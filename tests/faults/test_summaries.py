"""Runner output that is torn, interleaved or has impossible numbers never makes the reader fail."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from realitycheck.evidence.checks import Summary, find_checks, read_summary
from tests.support import needs

SAMPLES = sorted((needs.CHECKOUT / "tests/evidence/checks/samples").glob("*.txt"))
NUMBERS = ["", "0", "-1", "1,000", "1.5", "²", "٣", "9" * 5_000]


@st.composite
def damaged_outputs(draw):
    texts = [draw(st.sampled_from(SAMPLES)).read_text("utf-8") for _ in range(2)]
    torn = texts[0][: draw(st.integers(0, len(texts[0])))] + texts[1]
    number, every = draw(st.sampled_from(NUMBERS)), draw(st.integers(1, 3))
    return re.sub(r"\d+", lambda found: found[0] if found.start() % every else number, torn)


@settings(max_examples=150)
@given(damaged_outputs())
def test_damaged_output_is_read_and_never_turns_a_failed_exit_into_a_pass(output):
    assert isinstance(read_summary(output), Summary | None)
    call = {"kind": "shell", "command": "npm test", "output": output, "exit_code": 1, "is_error": True}
    assert [run.outcome for run in find_checks(call, {})] in (["fail"], ["unknown"])
