import os
import subprocess

import pytest

from tests.support import faults
from tests.support.agent import PROGRAM


@pytest.mark.parametrize("mode", ["rb", "wb"])
def test_with_no_arguments_and_no_input_it_prints_help(mode):
    with open(os.devnull, mode) as nothing:
        done = subprocess.run(PROGRAM, stdin=nothing, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stdout.split()[:2]) == (0, ["usage:", "realitycheck"])


def test_with_no_arguments_a_piped_payload_is_a_hook_call(agent):
    done = agent.cli(stdin=faults.payload(agent, "UserPromptSubmit", prompt="Fix add.").decode())
    assert (done.returncode, done.stdout) == (0, "")
    assert faults.recorded(agent)[0]["text"] == "Fix add."
