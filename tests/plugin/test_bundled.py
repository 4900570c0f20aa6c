import os
import subprocess
import sys
from pathlib import Path

from realitycheck.plugin.environment import SOURCE, Environment
from tests.support import faults

START = """import sys
sys.path.append(sys.argv[1])
from realitycheck.plugin.bundled import main
main(["hook", "UserPromptSubmit", "--plugin"])
print("the interpreter is taken apart")
"""


def test_a_hook_leaves_at_once_with_its_reply_written(agent, repo, tmp_path):
    environment = Environment(str(tmp_path / "data"))
    os.makedirs(environment.folder)
    Path(environment.ready).write_bytes(f"{sys.executable}\n{environment.folder}".encode())
    repo.write("realitycheck.toml", 'mode = "sometimes"\n')

    done = subprocess.run(
        [sys.executable, "-I", "-S", "-c", START, SOURCE],
        input=faults.payload(agent, "UserPromptSubmit", prompt="Fix add."),
        env={**os.environ, "CLAUDE_PLUGIN_DATA": environment.data, "CLAUDE_PROJECT_DIR": str(repo.path)},
        capture_output=True,
    )

    assert (done.returncode, done.stderr) == (0, b"")
    assert b"sometimes" in done.stdout and b"taken apart" not in done.stdout
    assert faults.recorded(agent)[0]["text"] == "Fix add."
