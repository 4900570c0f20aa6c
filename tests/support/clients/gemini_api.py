"""Google's generateContent API, as Gemini CLI uses it."""

from tests.support.clients.script import Request


def read(path, body):
    contents = body.get("contents", [])
    replies = [index for index, content in enumerate(contents) if content.get("role") == "model"]
    tools = [
        function["name"]
        for group in body.get("tools", [])
        for function in group.get("functionDeclarations", [])
    ]
    return Request(path, body, contents, replies, tools)


def streams(request):
    return ":streamGenerateContent" in request.path


def error(status, type, message):
    return {"error": {"code": status, "status": type, "message": message}}


def whole(turn, request):
    parts = [{"text": turn["text"]}] if "text" in turn else []
    for call in turn.get("tools", []):
        parts.append({"functionCall": {"name": call["name"], "args": call["input"]}})
    return {
        "candidates": [{"index": 0, "content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 10, "totalTokenCount": 110},
    }


def events(response):
    yield response
