"""Anthropic's Messages API, as Claude Code and the SDK use it."""

import json
import uuid

from tests.support.clients.script import Request


def read(path, body):
    messages = body.get("messages", [])
    replies = [index for index, message in enumerate(messages) if message["role"] == "assistant"]
    return Request(path, body, messages, replies, [tool["name"] for tool in body.get("tools", [])])


def streams(request):
    return request.body.get("stream", False)


def error(status, type, message):
    return {"type": "error", "error": {"type": type, "message": message}}


def whole(turn, request):
    content = [{"type": "text", "text": turn["text"]}] if "text" in turn else []
    for call in turn.get("tools", []):
        content.append({"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex[:24]}", **call})
    return {
        "id": f"msg_{uuid.uuid4().hex[:24]}",
        "type": "message",
        "role": "assistant",
        "model": request.body["model"],
        "content": content,
        "stop_reason": "tool_use" if turn.get("tools") else "end_turn",
        "stop_sequence": None,
        "usage": {"input_tokens": 100, "output_tokens": 10},
    }


def events(message):
    yield {"type": "message_start", "message": {**message, "content": [], "stop_reason": None}}
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            start, delta = {**block, "text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            start = {**block, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": ending, "usage": message["usage"]}
    yield {"type": "message_stop"}
