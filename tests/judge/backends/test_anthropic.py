import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import httpx2
import pytest

from realitycheck.judge.backends import anthropic, anthropic_call, choose
from realitycheck.judge.model import JudgeError, Reply
from tests.support.judges import REQUEST, SCHEMA, VERDICT, settings

SERVER = "https://judge.test"
KEY = "a-key-in-no-known-format"
ENVIRON = {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": SERVER}


def message(text=None, **fields):
    content = [
        {"type": "thinking", "thinking": '{"summary": "a draft"}', "signature": ""},
        {"type": "text", "text": json.dumps(VERDICT) if text is None else text},
    ]
    usage = {
        "input_tokens": 5,
        "cache_read_input_tokens": 90,
        "cache_creation_input_tokens": 5,
        "output_tokens": 9,
    }
    return {
        "type": "message",
        "model": "m",
        "content": content,
        "stop_reason": "end_turn",
        "usage": usage,
    } | fields


def error(status, said="scripted", **headers):
    return httpx.Response(status, json={"type": "error", "error": {"message": said}}, headers=headers)


def ask(environ=ENVIRON, request=REQUEST, seconds=60, **changes):
    return choose(settings(backend="anthropic", **changes), environ, "claude").backend(request, seconds)


def problem(**arguments):
    with pytest.raises(JudgeError) as raised:
        ask(**arguments)
    assert "\n" not in str(raised.value) and len(str(raised.value)) < 300
    return raised.value


def sent(route):
    return json.loads(route.calls.last.request.content)


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(anthropic_call, "_PAUSES", (0.01, 0.01))


@pytest.fixture
def api(httpx2_mock):
    return httpx2_mock.post(f"{SERVER}/v1/messages").respond(json=message())


@pytest.fixture
def serve():
    """Start a real server that sends a good reply, one byte every ``drip`` seconds."""
    servers = []

    def start(drip=0.0):
        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                self.rfile.read(int(self.headers["Content-Length"]))
                self.server.calls += 1
                self.send_response(200)
                self.end_headers()
                for byte in json.dumps(message()).encode():
                    time.sleep(drip)
                    self.wfile.write(bytes([byte]))

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.calls, server.url = 0, f"http://127.0.0.1:{server.server_port}"
        server.handle_error = lambda *_: None  # the client hangs up
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def test_a_verdict_is_asked_for_as_structured_output(api):
    assert ask(max_tokens=64_000) == Reply(VERDICT, 100, 9, "m")
    body = sent(api)
    assert body.keys() == {"model", "max_tokens", "system", "messages", "output_config"}
    assert body["output_config"] == {"format": {"type": "json_schema", "schema": SCHEMA}}
    assert (body["model"], body["max_tokens"]) == ("claude-sonnet-5-6", 64_000)
    assert api.calls.last.request.headers["authorization"] == f"Bearer {KEY}"


def test_only_the_brief_varies_and_it_follows_the_cache_mark(api):
    ask()
    first = sent(api)
    ask(request=REQUEST._replace(prompt="Another brief \ud83d"))
    second = sent(api)
    assert first.pop("messages") != second.pop("messages")
    assert first == second
    [system] = first["system"]
    assert system["cache_control"] == {"type": "ephemeral"}
    assert "claims_passing" in system["text"]


@pytest.mark.parametrize(
    ("model", "pinned", "expected"),
    [
        ("Opus", {}, "claude-opus-5-6"),
        ("haiku", {"ANTHROPIC_DEFAULT_HAIKU_MODEL": "small[1m]"}, "small"),
        ("qwen3", {}, "qwen3"),
    ],
)
def test_model_names(api, model, pinned, expected):
    ask(ENVIRON | pinned, model=model)
    assert sent(api)["model"] == expected


def test_a_bearer_token_is_sent_in_place_of_a_key(api, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    ask(ENVIRON | {"ANTHROPIC_AUTH_TOKEN": "gateway-token"})
    headers = api.calls.last.request.headers
    assert headers["authorization"] == "Bearer gateway-token"
    assert "x-api-key" not in headers


def test_a_passing_fault_is_retried(api):
    api.side_effect = [error(529), httpx2.ConnectError("reset"), httpx.Response(200, json=message())]
    assert ask().data == VERDICT


@pytest.mark.parametrize(
    ("response", "calls", "expected"),
    [
        (error(401), 1, "did not accept the credentials (401: scripted). Check ANTHROPIC_API_KEY."),
        (error(404), 1, "Check judge.model"),
        (error(400, "prompt is too long"), 1, "larger context"),
        (error(400, "Your credit balance is too low"), 1, "out of quota"),
        (error(429, **{"retry-after": "3600"}), 1, "rate-limited"),
        (error(429, **{"retry-after": "Fri, 31 Dec 2100 23:59:59 GMT"}), 3, "rate-limited"),
        (error(500), 3, "failing or overloaded"),
        (error(500, **{"x-should-retry": "false"}), 1, "failing or overloaded"),
        (httpx.Response(502, text="<html>\n" + "bad gateway " * 900), 3, "failing or overloaded"),
        (
            httpx.Response(200, text="<html>Sign in to the guest network"),
            1,
            "not answer like the Messages API",
        ),
        (httpx.Response(200, json=[]), 1, "not answer like the Messages API"),
        (httpx2.ConnectError("refused"), 3, "could not be reached"),
    ],
)
def test_each_failure_has_its_cause_and_fix(api, response, calls, expected):
    api.side_effect = [response] * calls
    assert expected in str(problem())
    assert api.call_count == calls


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (message(stop_reason="refusal"), "declined"),
        (message(stop_reason="max_tokens"), "Raise judge.max_tokens"),
        (message(stop_reason="model_context_window_exceeded"), "larger context"),
        (message(stop_reason="schema_enforcement_failed"), "format"),
        (message("All good!"), "held no verdict"),
    ],
)
def test_an_answer_without_a_verdict_still_counts_its_tokens(api, reply, expected):
    api.respond(json=reply)
    failed = problem()
    assert expected in str(failed)
    assert (failed.input_tokens, failed.output_tokens) == (100, 9)


def test_a_server_that_reports_no_usage_still_uses_up_the_budget(api):
    api.respond(json=message(usage=None))
    assert ask().input_tokens > 0


def test_secrets_that_a_server_echoes_are_masked(api):
    other = "sk-ant-api03-" + "Zx9Qw7Lm" * 10
    api.side_effect = [error(401, f"\x1b[31mbad key {KEY} or {other}")]
    said = str(problem())
    assert KEY not in said and other[:24] not in said and "\x1b" not in said


def test_a_slow_drip_meets_the_deadline(serve):
    server = serve(drip=0.1)
    ask(environ={}, base_url=serve().url)  # loads the SDK
    assert "no verdict within 1.5 s" in str(problem(environ={}, base_url=server.url, seconds=1.5))
    assert server.calls == 1


def test_a_local_server_needs_no_key_and_beats_any_cloud_or_proxy(serve, monkeypatch):
    local, proxy = serve(), serve()
    for name in ("HTTP_PROXY", "http_proxy"):
        monkeypatch.setenv(name, proxy.url)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    environ = {"CLAUDE_CODE_USE_BEDROCK": "1", "ANTHROPIC_BASE_URL": proxy.url}
    assert ask(environ, base_url=f"{local.url}/v1/").data == VERDICT
    assert (local.calls, proxy.calls) == (1, 0)


@pytest.mark.parametrize("url", ["localhost:8080", "http://", "http://[::1", "http://host:port"])
def test_a_wrong_address_is_named(url):
    assert "judge.base_url" in str(problem(base_url=url))


def test_no_key_is_named():
    assert "ANTHROPIC_API_KEY is not set" in str(problem(environ={}))


@pytest.mark.parametrize("cloud", ["bedrock", "vertex"])
def test_a_missing_extra_is_named(cloud, monkeypatch):
    monkeypatch.setitem(anthropic._EXTRAS, cloud, "absent_package.auth")
    assert f"anthropic[{cloud}]" in str(problem(environ={f"CLAUDE_CODE_USE_{cloud.upper()}": "1"}))


@pytest.mark.parametrize(
    ("cloud", "variables", "path"),
    [
        (
            "bedrock",
            {"AWS_BEARER_TOKEN_BEDROCK": KEY, "AWS_REGION": "us-east-1"},
            "/model/us.anthropic.claude-sonnet-5-6/invoke",
        ),
        (
            "vertex",
            {"CLOUD_ML_REGION": "global", "ANTHROPIC_VERTEX_PROJECT_ID": "p"},
            "/projects/p/locations/global/publishers/anthropic/models/claude-sonnet-5-6:rawPredict",
        ),
        ("foundry", {"ANTHROPIC_FOUNDRY_API_KEY": KEY}, "/v1/messages"),
    ],
)
def test_clouds_follow_the_variables_of_claude_code(cloud, variables, path, httpx2_mock, monkeypatch):
    environ = variables | {
        f"CLAUDE_CODE_USE_{cloud.upper()}": "1",
        f"ANTHROPIC_{cloud.upper()}_BASE_URL": SERVER,
    }
    for name, value in environ.items():
        monkeypatch.setenv(name, value)
    route = httpx2_mock.post(SERVER + path).respond(json=message())
    # With a ready token the SDK needs neither cloud's own library, nor a credential chain.
    token = {"access_token": KEY} if cloud == "vertex" else {}
    monkeypatch.setattr(anthropic, "_EXTRAS", {})
    choice = choose(settings(backend="anthropic"), environ, "claude")
    choice.backend.args[0].options.update(token)

    assert choice.backend(REQUEST, 60).data == VERDICT
    assert route.called
    assert cloud in choice.payer.lower()
