"""Run the real Claude Code, Codex and Gemini clients against a scripted model, with no network.

The client and the model's endpoint share a fresh Linux network namespace, an empty environment,
the test's ``home`` and a dummy key. The fixtures ``claude``, ``codex`` and ``gemini`` each give a
``Client``::

    def test_a_fix(claude, repo):
        script = [{"tools": [claude.shell("python -m unittest")]}, {"text": "Done."}]
        result = claude.ask(repo.path, "Fix add()", script)
        assert "FAILED" in result.told(1)

``ask`` sends one prompt, headless, with the tools allowed. ``run`` takes the client's own
``args`` instead. ``execute`` runs any program where the client would run, for a judge backend::

    claude.execute([sys.executable, "-m", "realitycheck", "hook"], repo.path, script, stdin=payload)

All three take ``stdin``, ``env``, ``timeout``, ``keys`` and ``tools_on_path``. The last is on by
default, and puts node, the pinned clients and this Python's scripts (``realitycheck``, ``pytest``)
on PATH. Runs share the home, so a later one can resume a session. The endpoint is always at
``URL``, and speaks the Messages, Responses and Gemini APIs from one script. Codex runs hooks only
after ``codex.trust_hooks(project)``.

A script is a list of model turns, each used once, in order. The keys of a turn:

    text     what the model says
    tools    [{"name": ..., "input": {...}}, ...]; several make one parallel batch
    verdict  an object for the judge to return: through the StructuredOutput tool where that is
             offered, else as JSON text. Implies ``judge``
    error    {"status": 400, "type": ..., "message": ...}: answer with an HTTP error
    delay    seconds to wait before answering
    judge    true: only for the judge's requests, which are known by the verdict's schema
    side     true: only for requests that offer no tools to act with (titles, prompt hooks, and
             the judge when no ``judge`` turn fits)
    first    only for requests that hold this text before the model's first reply (subagents)
    last     only for requests that hold this text after the model's last reply
    repeat   true: never used up
    capture  {"NAME": regex}: "{{NAME}}" in this turn becomes the regex's last match in the
             conversation, and "{{#NAME}}" that match as a number (for ids that a client makes up)

Turns with ``judge``, ``first`` or ``last`` are tried before the others. A request that no turn
fits is answered "ok", and recorded with ``turn`` None.

``keys`` drives the interactive interface under tmux. A step is one of {"type": text} (then Enter),
{"key": tmux key name}, {"wait": text on screen}, {"sleep": seconds} and {"snap": label} (kept in
``Result.screens``). ``Result.stdout`` is then the last screen, and ``returncode`` is None.
"""

from tests.support.clients.client import Client
from tests.support.clients.endpoint import URL
from tests.support.clients.homes import DUMMY_KEY
from tests.support.clients.result import Result

__all__ = ["DUMMY_KEY", "URL", "Client", "Result"]
