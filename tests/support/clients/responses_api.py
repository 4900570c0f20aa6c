"""OpenAI's Responses API, as Codex uses it.

A call whose ``input`` is a string is for a free-form tool, such as apply_patch. A call to an MCP
tool also names its ``namespace``.
"""

import json
import uuid

from tests.support.clients.script import Request

CALLS = ("function_call", "custom_tool_call")


def read(path, body):
    items = body.get("input", [])
    replies = [
        index
        for index, item in enumerate(items)
        if item.get("role") == "assistant" or item.get("type") in CALLS
    ]
    # The newer models are offered their tools in an item of the input.
    tools = [tool.get("name", tool["type"]) for part in (body, *items) for tool in part.get("tools", [])]
    return Request(path, body, items, replies, tools, wants_json="format" in body.get("text", {}))


def streams(request):
    return request.body.get("stream", False)


def error(status, type, message):
    return {"error": {"type": type, "code": type, "message": message}}


def whole(turn, request):
    output = [_message(turn["text"])] if "text" in turn else []
    return {
        "id": f"resp_{uuid.uuid4().hex}",
        "object": "response",
        "status": "completed",
        "model": request.body["model"],
        "output": output + [_call(**call) for call in turn.get("tools", [])],
        "usage": {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110},
    }


def events(response):
    yield {"type": "response.created", "response": {"id": response["id"]}}
    for index, item in enumerate(response["output"]):
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    yield {"type": "response.completed", "response": response}


def _message(text):
    content = [{"type": "output_text", "text": text}]
    return {"type": "message", "id": f"msg_{uuid.uuid4().hex}", "role": "assistant", "content": content}


def _call(input, **names):
    call = {"call_id": f"call_{uuid.uuid4().hex[:24]}", **names}
    if isinstance(input, str):
        return {"type": "custom_tool_call", "input": input, **call}
    return {"type": "function_call", "arguments": json.dumps(input), **call}
