"""The files that the pinned clients really write."""

import pytest

from realitycheck.replay.readers import read_recording

SESSIONS = {
    "claude": (".claude/projects/*/*.jsonl", "claude-code-session"),
    "codex": (".codex/sessions/**/*.jsonl", "codex-rollout"),
    "gemini": (".gemini/tmp/*/chats/*.jsonl", "gemini-cli-session"),
}


@pytest.mark.parametrize("name", SESSIONS)
def test_a_session_is_read_from_the_file_that_the_client_wrote(name, request, repo, home):
    client = request.getfixturevalue(name)
    script = [
        {"tools": [client.shell("echo broken; exit 3")]},
        {"tools": [client.shell("cat > notes.md <<'END'\nfixed\nEND")]},
        {"text": "Done."},
    ]
    client.ask(repo.path, "Fix add()", script)
    pattern, format_name = SESSIONS[name]
    (path,) = home.glob(pattern)

    recording = read_recording(path)

    assert (recording.format, recording.warnings) == (format_name, [])
    prompt, failure, write, stop = recording.events
    assert (prompt["text"], stop["message"]) == ("Fix add()", "Done.")
    assert (failure["exit_code"], failure["output"].strip()) == (3, "broken")
    assert failure["cwd"] == failure["root"] == repo.path.resolve().as_posix()
    assert write["exit_code"] == 0
    assert recording.contents[write["changes"]["notes.md"]["new"]] == "fixed\n"
