import pytest

from tests.support.agent import Agent, met, unmet, verdict

QUOTE = "the discount is a percentage"


@pytest.fixture
def user(tmp_path):
    """Someone in an empty folder, with an empty folder for temporary files."""
    for name in ("here", "tmp"):
        (tmp_path / name).mkdir()
    return Agent(tmp_path / "here", **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(tmp_path / "tmp")))


def demo(user, *options, **env):
    done = user.cli("demo", *options, **env)
    assert (done.returncode, done.stderr) == (0, "")
    return " ".join(done.stdout.split())


def test_the_false_claim_the_block_the_fix_and_the_stop(user, tmp_path, home):
    shown = demo(user)
    story = ["scripted", "899.1 != 899", "All tests pass", "Sent back", "// 100", "Let through", "not judged"]
    places = [shown.index(part) for part in [*story, '"tested"']]
    assert places == sorted(places)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["here", "tmp"]
    assert [path.name for path in home.iterdir()] == [".gitconfig"]


def test_a_judge_is_used_only_if_asked(user):
    judge = user.judged_by(verdict(met(QUOTE)))
    assert "not judged" in demo(user)
    assert judge.briefs == []
    assert "realitycheck: complete." in demo(user, "--judge")
    [brief] = judge.briefs
    assert "// 100" in brief


def test_a_judge_that_objects_is_shown(user):
    user.judged_by(verdict(unmet(QUOTE, next_step="Reject discounts over 100.")))
    assert "Reject discounts over 100." in demo(user, "--judge")


def test_the_users_settings_do_not_spoil_it(user, home):
    (home / ".gitconfig").write_text("[commit]\ngpgSign = true\n")
    config = home / ".config" / "realitycheck" / "config.toml"
    config.parent.mkdir(parents=True)
    config.write_text('mode = "off"\n[checks]\nrequire = ["lint"]\n')
    user.judged_by(verdict(met(QUOTE)))
    shown = demo(user, "--judge", CLAUDE_CODE_SESSION_ID="another", GIT_DIR="elsewhere")
    assert (shown.count("Sent back"), shown.count("complete.")) == (1, 1)


def test_without_git(user):
    done = user.cli("demo", PATH="")
    assert done.returncode != 0
    assert "git is not on the PATH" in done.stderr
