"""Every /assume verb under the real Claude Code, with no model turn."""

from tests.support.clients.gated import Gated

EXCHANGES = [
    ("/assume add It's $(cents); really | app.py", "Added #1 UNVERIFIED: It's $(cents); really | app.py"),
    ("/assume confirm 1 | saw a | b", "Evidence: saw a | b"),
    ("/assume refute 1 | saw 9.99", "#1 REFUTED"),
    ("/assume reopen 1", "#1 UNVERIFIED"),
    ("/assume show 1", "refuted by the user: saw 9.99"),
    ("/assume list", "#1 UNVERIFIED"),
    ("/assume help", "Only the first | separates."),
    ("/assume reset", "Cleared 1 assumption."),
    ("/assume", "No assumptions are recorded."),
]


def test_headless(claude, repo):
    Gated(claude, repo, None)
    session = "3f0c1c1e-8f55-4a53-9d0e-2f6d7c1b9a10"
    for number, (typed, answer) in enumerate(EXCHANGES):
        result = claude.ask(repo.path, typed, [], args=["--resume" if number else "--session-id", session])
        assert answer in result.stdout, result
        assert result.requests == []


def test_in_the_terminal(claude, repo):
    Gated(claude, repo, None)
    keys = [{"wait": "❯", "sleep": 2}]
    keys += [{"type": typed, "wait": answer, "sleep": 2, "snap": typed} for typed, answer in EXCHANGES]
    result = claude.run(repo.path, [], keys=keys, timeout=120)
    assert not result.timed_out, result.stdout
    before = ""
    for typed, answer in EXCHANGES:
        assert result.screens[typed].count(answer) > before.count(answer), result.screens[typed]
        before = result.screens[typed]
    assert result.agent_requests == []
