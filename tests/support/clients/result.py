"""What one run did."""

from dataclasses import dataclass, field


@dataclass
class Result:
    """Each of ``requests`` is {"time", "path", "turn", "from", "tools", "news", "body"}.

    ``from`` is "agent", "judge" or "side", and ``news`` is the text that follows the model's last
    reply. Bodies hold the client's own system prompt: assert on them, but do not publish them.
    """

    returncode: int | None = None
    stdout: str = ""
    stderr: str = ""
    seconds: float = 0.0
    timed_out: bool = False
    requests: list[dict] = field(default_factory=list, repr=False)
    unused_turns: list[int] = field(default_factory=list)
    screens: dict[str, str] = field(default_factory=dict)

    @property
    def agent_requests(self):
        return [request for request in self.requests if request["from"] == "agent"]

    @property
    def judge_requests(self):
        return [request for request in self.requests if request["from"] == "judge"]

    def told(self, turn):
        """What the model had just been told when it gave this turn of the script."""
        for request in self.requests:
            if request["turn"] == turn:
                return request["news"]
        raise AssertionError(f"turn {turn} was never asked for: {self}")
