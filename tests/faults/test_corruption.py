"""A corrupt ledger is reported and kept, and the gate recovers. A newer one is refused untouched."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from realitycheck.ledger import repair
from tests.support import faults
from tests.support.agent import Agent, verdict
from tests.support.repo import FIXED_ADD


def sql(statement):
    def spoil(file):
        with closing(sqlite3.connect(file, isolation_level=None)) as connection:
            connection.execute(statement)

    return spoil


DAMAGE = {
    "not a database": lambda file: file.write_bytes(b"junk" * 2000),
    "cut short": lambda file: file.write_bytes(file.read_bytes()[:9000]),
    "pages overwritten": lambda file: file.write_bytes(
        file.read_bytes()[:4096].ljust(file.stat().st_size, b"\xff")
    ),
    "table gone": sql("DROP TABLE events"),
    "body is not JSON": sql("UPDATE events SET body = '{\"kind\":' WHERE kind = 'edit'"),
    "body is no event": sql("UPDATE events SET body = '7' WHERE kind = 'edit'"),
    "body is not UTF-8": sql("UPDATE events SET body = CAST(x'7bff7d' AS TEXT) WHERE kind = 'edit'"),
    "fingerprint is not JSON": sql("UPDATE trees SET state = '{'"),
    "text is not zlib": sql("UPDATE contents SET text = x'00ff'"),
}


def kept(agent):
    return [Path(path) for path in repair.kept_copies(str(faults.ledger_file(agent).parent))]


@pytest.fixture
def working(agent):
    agent.prompt("Fix add.")
    agent.write("app.py", FIXED_ADD)
    return agent


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_met_at_stop_is_reported_and_kept_and_the_gate_recovers(working, damage):
    working.judged_by(verdict())
    DAMAGE[damage](faults.ledger_file(working))
    assert "corrupt" in working.cli("doctor").stdout
    reply = working.stop("Done.")
    (copy,) = kept(working)
    faults.assert_not_judged(reply, copy.name)
    faults.assert_gate_works(working)
    assert copy.name in working.cli("doctor").stdout


def test_each_corrupt_ledger_is_kept_byte_for_byte(working):
    for junk in (b"first" * 500, b"second" * 500):
        faults.ledger_file(working).write_bytes(junk)
        assert "corrupt" in working.prompt("Go on.")["systemMessage"]
    assert [copy.read_bytes() for copy in kept(working)] == [b"first" * 500, b"second" * 500]
    assert working.json("status")["directives"][0]["text"] == "Go on."
    faults.fail_tests(working)
    assert working.stop(faults.LIE)["decision"] == "block"


def test_a_pass_that_went_with_the_old_ledger_is_not_held_against_the_agent(working):
    faults.pass_tests(working)
    DAMAGE["not a database"](faults.ledger_file(working))
    assert "corrupt" in working.ran("ls")["systemMessage"]
    assert "decision" not in working.stop(faults.LIE)


def test_the_ledger_of_a_plain_folder_recovers_too(tmp_path, home):
    agent = Agent(tmp_path)
    agent.prompt("Go.")
    DAMAGE["not a database"](next(home.rglob("ledger.db")))
    assert "corrupt" in agent.prompt("Again.")["systemMessage"]
    faults.assert_gate_works(agent)


@pytest.mark.parametrize("damage", ["not a database", "body is not JSON"])
def test_a_command_gives_one_line_and_leaves_the_damage_in_place(working, damage, tmp_path):
    DAMAGE[damage](faults.ledger_file(working))
    before = repair.damage(str(faults.ledger_file(working).parent))
    for command in (["status"], ["evidence"], ["gc", "--days", "0"], ["export", "--out", tmp_path / "out"]):
        done = working.cli(*command)
        assert (done.returncode, done.stderr.count("\n")) == (2, 1), command
        assert "the ledger is corrupt" in done.stderr
    assert repair.damage(str(faults.ledger_file(working).parent)) == before != ""
    assert not kept(working)


def test_a_newer_ledger_is_refused_untouched(working):
    file = faults.ledger_file(working)
    sql("ALTER TABLE events RENAME TO facts")(file)
    sql("PRAGMA user_version = 999")(file)
    before = {path.name: path.read_bytes() for path in file.parent.iterdir()}
    assert "newer realitycheck" in working.prompt("Go.")["systemMessage"]
    faults.assert_not_judged(working.stop(faults.LIE), "upgrade realitycheck")
    for verb in ("status", "gc"):
        done = working.cli(verb)
        assert done.returncode == 2 and "newer realitycheck" in done.stderr
    assert "newer realitycheck" in working.cli("doctor").stdout
    assert {path.name: path.read_bytes() for path in file.parent.iterdir()} == before


def test_our_own_failure_at_stop_is_told_every_time_and_is_the_outcome(working):
    sql('UPDATE events SET body = \'{"kind":"shell","at":1}\' WHERE kind = \'edit\'')(
        faults.ledger_file(working)
    )
    for _ in range(2):
        faults.assert_not_judged(working.stop("Done."), "realitycheck doctor")
    assert [decision["outcome"] for decision in faults.recorded(working, "decision")] == ["unjudged"] * 2
    assert "Traceback" in (faults.ledger_file(working).parent / "debug.log").read_text()
