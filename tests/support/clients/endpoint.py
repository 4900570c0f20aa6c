"""The model's HTTP endpoint: one script behind three APIs."""

import contextlib
import json
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.clients import gemini_api, messages_api, responses_api

PORT = 8787  # always free, since each run has a network of its own
URL = f"http://127.0.0.1:{PORT}"

APIS = {
    "/v1/messages": messages_api,
    "/v1/responses": responses_api,
    ":generateContent": gemini_api,
    ":streamGenerateContent": gemini_api,
}
TOKEN_COUNTS = {"/count_tokens": {"input_tokens": 100}, ":countTokens": {"totalTokens": 100}}


class Endpoint(ThreadingHTTPServer):
    def __init__(self, script):
        super().__init__(("127.0.0.1", PORT), _Handler)
        self.script = script


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, format, *args):
        pass

    def do_GET(self):
        self._send(404, json.dumps(messages_api.error(404, "not_found_error", self.path)))

    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if count := self._route(TOKEN_COUNTS):
            self._send(200, json.dumps(count))
        elif api := self._route(APIS):
            self._answer(api, api.read(self.path, json.loads(raw)))
        else:
            self.do_GET()

    def _route(self, table):
        path = self.path.partition("?")[0]
        return next((value for ending, value in table.items() if path.endswith(ending)), None)

    def _answer(self, api, request):
        turn = self.server.script.answer(request)
        time.sleep(turn.get("delay", 0))
        if "error" in turn:
            error = {"type": "api_error", "message": "scripted error", **turn["error"]}
            self._send(error["status"], json.dumps(api.error(**error)))
        elif api.streams(request):
            events = api.events(api.whole(turn, request))
            self._send(200, "".join(map(_server_sent, events)), "text/event-stream")
        else:
            self._send(200, json.dumps(api.whole(turn, request)))

    def _send(self, status, text, kind="application/json"):
        data = text.encode()
        with contextlib.suppress(ConnectionError):  # the client may have given up
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)


def _server_sent(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"
