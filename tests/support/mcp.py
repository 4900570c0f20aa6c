"""The real client starts an MCP server in the background, and offers its tools only once it has answered."""

PATIENT = {"MCP_TIMEOUT": "240000"}


def first_call(tool):
    """A scripted call of a tool, and a turn for the script's end that repeats it until the tool is there."""
    turn = {"tools": [{"name": tool, "input": {}}]}
    return turn, {**turn, "last": f"No such tool available: {tool}", "delay": 1, "repeat": True}
