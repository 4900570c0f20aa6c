"""Every /assume verb under the real Claude Code, with no model turn."""

from tests.support.clients.gated import Gated

# No answer is part of an earlier one, so the terminal can be watched for each. /proc/uptime keeps changing.
EXCHANGES = [
    ("/assume list", "No assumptions are recorded."),
    (
        "/assume add It's $(up); really | /proc/uptime",
        "Added #1 UNVERIFIED: It's $(up); really | /proc/uptime",
    ),
    ("/assume confirm 1 | saw a | b", "Evidence: saw a | b"),
    ("/assume", "#1 CONFIRMED, STALE"),
    ("/assume refute 1 | saw 9.99", "#1 REFUTED"),
    ("/assume reopen 1", "  #1 UNVERIFIED"),
    ("/assume show 1", "reopened by the user"),
    ("/assume help", "Only the first | separates."),
    ("/assume reset", "Cleared 1 assumption."),
]


def test_headless(claude, repo):
    Gated(claude, repo, None)
    session = "3f0c1c1e-8f55-4a53-9d0e-2f6d7c1b9a10"
    for number, (typed, answer) in enumerate(EXCHANGES):
        result = claude.ask(repo.path, typed, [], args=["--resume" if number else "--session-id", session])
        assert answer.strip() in result.stdout, result
        assert result.requests == []


def test_in_the_terminal(claude, repo):
    Gated(claude, repo, None)
    keys = [{"wait": "❯", "sleep": 2}]
    keys += [{"type": typed, "wait": answer, "sleep": 0.5} for typed, answer in EXCHANGES]
    result = claude.run(repo.path, [], keys=keys, timeout=400)
    assert not result.timed_out, result.stdout
    assert result.agent_requests == []
