"""The MCP server of a session that starts before the environment is ready.

A client waits for a server's greeting and does not start a failed one again. So this greets it at once,
offers no tools, and becomes a relay to the real server when that can run.
"""

import json
import queue
import subprocess
import sys
import threading
from typing import IO

from realitycheck import __version__
from realitycheck.ledger.events import Json
from realitycheck.plugin.environment import START, Environment

_POLL_SECONDS = 0.5


def serve(environment: Environment) -> int:
    lines: queue.Queue[bytes] = queue.Queue()
    threading.Thread(target=_listen, args=(lines,), daemon=True).start()
    greeting: list[bytes] = []
    while len(greeting) < 2 or not environment.built():
        try:
            line = lines.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            continue
        if not line:
            return 0
        if _answer(line) in ("initialize", "notifications/initialized"):
            greeting.append(line)
    return _relay(greeting, lines)


def _listen(lines: queue.Queue[bytes]) -> None:
    # A reader of its own, as Python aborts if it exits while a thread waits on sys.stdin.
    with open(sys.stdin.fileno(), "rb", closefd=False) as client:
        for line in client:
            lines.put(line)
    lines.put(b"")


def _answer(line: bytes) -> str:
    """Answers a request as a server without tools, and returns its method."""
    try:
        message = json.loads(line)
        method = str(message["method"])
    except (ValueError, LookupError, TypeError):
        return ""
    results: dict[str, Json] = {
        "initialize": {
            "protocolVersion": (message.get("params") or {}).get("protocolVersion"),
            "capabilities": {"tools": {"listChanged": True}},
            "serverInfo": {"name": "realitycheck", "version": __version__},
        },
        "tools/list": {"tools": []},
        "ping": {},
    }
    if "id" in message and method in results:
        _send({"id": message["id"], "result": results[method]})
    elif "id" in message:
        _send({"id": message["id"], "error": {"code": -32601, "message": "Method not found"}})
    return method


def _send(message: Json) -> None:
    _write(sys.stdout.buffer, json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")


def _write(stream: IO[bytes], line: bytes) -> None:
    stream.write(line)
    stream.flush()


def _relay(greeting: list[bytes], lines: queue.Queue[bytes]) -> int:
    server = subprocess.Popen([*START, "mcp", "--plugin"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert server.stdin and server.stdout
    _write(server.stdin, greeting[0])
    server.stdout.readline()  # the client has had its answer
    _write(server.stdin, greeting[1])
    _send({"method": "notifications/tools/list_changed"})
    threading.Thread(target=_forward, args=(lines, server.stdin), daemon=True).start()
    for line in server.stdout:
        _write(sys.stdout.buffer, line)
    return server.wait()


def _forward(lines: queue.Queue[bytes], server: IO[bytes]) -> None:
    with server:
        for line in iter(lines.get, b""):
            _write(server, line)
