"""The anthropic backend against a real llama.cpp server. docs/judges.md says how to run this."""

import contextlib
import json
import os
import socket
import subprocess
import time
import urllib.request

import pytest

from realitycheck.judge import verdict
from realitycheck.judge.backends import choose
from realitycheck.judge.model import JudgeError
from realitycheck.judge.probe import probe
from tests.support import needs
from tests.support.judges import REQUEST, SCHEMA, settings

MODEL = os.environ.get("TESTS_GGUF_MODEL")
pytestmark = pytest.mark.skipif(not MODEL, reason="opt-in: set TESTS_GGUF_MODEL to a GGUF file")


def bounded(schema):
    """``schema`` narrowed for a tiny model, which may never end a string or a list by itself."""
    if not isinstance(schema, dict):
        return schema
    limits = {"string": {"maxLength": 60}, "array": {"maxItems": 1}}.get(str(schema.get("type")), {})
    if schema.get("type") == "number":  # the only one is a confidence
        return {"enum": [0.1, 0.5, 0.9]}
    return {key: bounded(value) for key, value in schema.items()} | limits


@contextlib.contextmanager
def llama_server(folder, schema):
    (folder / "schema.json").write_text(json.dumps(bounded(schema)))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    argv = [
        *(needs.program("llama-server"), "--model", MODEL, "--port", str(port), "--ctx-size", "8192"),
        *("--no-jinja", "--json-schema-file", folder / "schema.json"),
        *("--parallel", "1", "--threads", "1", "--temp", "0"),
    ]
    with open(folder / "log", "wb") as log, subprocess.Popen(argv, stdout=log, stderr=log) as server:
        try:
            deadline = time.monotonic() + 300
            while not is_ready(f"http://127.0.0.1:{port}"):
                assert server.poll() is None and time.monotonic() < deadline, (folder / "log").read_text()
                time.sleep(0.2)
            yield settings(base_url=f"http://127.0.0.1:{port}", max_tokens=1000)
        finally:
            server.kill()


def is_ready(url):
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{url}/health", timeout=5):
            return True
    except OSError:
        return False


def test_a_local_model_answers_and_its_limits_are_explained(tmp_path):
    with llama_server(tmp_path, SCHEMA) as judge:
        choice = choose(judge, {}, "claude")
        reply = choice.backend(REQUEST, 300)
        assert (choice.name, reply.data.keys()) == ("anthropic", SCHEMA["properties"].keys())
        assert reply.input_tokens > 50 and reply.output_tokens > 5
        assert choice.backend(REQUEST, 300).input_tokens == reply.input_tokens  # now mostly cached

        with pytest.raises(JudgeError, match=r"Raise judge\.max_tokens"):
            choose(judge | {"max_tokens": 2}, {}, "claude").backend(REQUEST, 300)
        with pytest.raises(JudgeError, match="larger context"):
            choice.backend(REQUEST._replace(prompt="too many words " * 9000), 300)
    with pytest.raises(JudgeError, match=r"could not be reached.*Start it"):
        choice.backend(REQUEST, 300)


def test_a_local_model_gives_a_valid_verdict_on_the_real_prompt(tmp_path):
    with llama_server(tmp_path, verdict.SCHEMA) as judge:
        said = probe(choose(judge, {}, "claude"), 600)
    print(said)
    assert "gave a valid verdict" in said
