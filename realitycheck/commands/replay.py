"""``realitycheck replay``: decide captured sessions and transcripts again."""

import argparse
import os
import re
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from realitycheck.commands.options import add_json, print_json
from realitycheck.config.load import load_config, load_file
from realitycheck.errors import BadInput
from realitycheck.replay.batch import replay_all
from realitycheck.replay.inputs import find_inputs, own_history
from realitycheck.replay.options import Options
from realitycheck.replay.reports.summary import ENDINGS, Gate, Report
from realitycheck.text import decode, one_line, plain
from realitycheck.workspace import locate

FAIL_ON = "blocked,released,handed_back,incomplete"
MAX_PROMPT_BYTES = 2**20


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="captures, transcripts or folders of them (default: this project's Claude Code history)",
    )
    add = parser.add_argument_group("deciding").add_argument
    add(
        "--judge",
        choices=("recorded", "off", "live"),
        default="recorded",
        help="use the capture's replies (the default), only the rules, or your configured judge",
    )
    add("--config", metavar="FILE", default="", help="settings to lay over each session's own")
    add("--prompt", metavar="FILE", default="", help="the user's request, for input that lacks it")
    add("--briefs", metavar="DIR", default="", help="write each request to the judge as <id>.json")
    add("--verdicts", metavar="DIR", default="", help="read the judge's answers from <id>.json")

    add = parser.add_argument_group("failing").add_argument
    add(
        "--fail-on",
        metavar="ENDINGS",
        type=_endings,
        default=FAIL_ON,
        help=f"the endings that give exit 1, or none (default: {FAIL_ON})",
    )
    add("--check", action="store_true", help="also exit 1 if a decision differs from the recorded one")

    add = parser.add_argument_group("sharing the work").add_argument
    add("--jobs", metavar="N", type=_jobs, default=1, help="replay N files at once (default: 1)")
    add("--shard", metavar="I/N", type=_shard, default="1/1", help="replay only part I of N, from 1")

    add_json(parser)
    add = parser.add_argument_group("reports").add_argument
    add("--html", metavar="FILE", help="write one offline page with every timeline")
    add("--junit", metavar="FILE", help="write JUnit XML")
    add("--markdown", metavar="FILE", help="write the summary that $GITHUB_STEP_SUMMARY also gets")


def run(args: argparse.Namespace) -> int:
    root = locate.project_root(locate.normal(os.getcwd()))
    found = find_inputs(args.paths) if args.paths else own_history(root, os.environ)
    _prepare_reports(
        [args.html, args.junit, args.markdown], [*(i.path for i in found), args.config, args.prompt]
    )
    options, inputs = _options(args, root), found[args.shard]
    with _progress(len(inputs)) as advance:
        report = replay_all(inputs, options, Gate(args.fail_on, args.check), args.jobs, advance)

    warnings = [*(w for session in report.sessions for w in session["warnings"]), *report.skipped]
    if args.check and report.sessions and not any(t["recorded"] for s in report.sessions for t in s["stops"]):
        warnings.append("--check compared nothing, since only a capture records its decisions.")
    for message in (*(f"warning: {w}" for w in warnings), *(error["message"] for error in report.errors)):
        _complain(message)
    if len(report.skipped) == len(found):
        raise BadInput("none of these files is a session. Give a transcript or a capture.")
    _write_reports(report, args)
    if args.json:
        print_json({"sessions": report.sessions, "errors": report.errors})
    else:
        from realitycheck.replay.reports.terminal import print_summary

        print_summary(report)
    return report.exit_code


def _progress(total: int) -> AbstractContextManager[Callable[[], None]]:
    if not sys.stderr.isatty():
        return nullcontext(lambda: None)
    from realitycheck.replay.reports.terminal import progress_bar

    return progress_bar(total)


def _options(args: argparse.Namespace, root: str) -> Options:
    loaded = load_config(root, os.environ)
    for problem in loaded.problems:
        _complain(f"warning: {problem}")
    config = load_file(args.config, loaded.values) if args.config else loaded.values
    if args.verdicts and args.judge == "live":
        raise BadInput("--verdicts and --judge live would both answer. Give one of them.")
    prepare_folders(args.briefs, args.verdicts)
    prompt = _read_prompt(args.prompt) if args.prompt else ""
    return Options(args.judge, config, args.config, args.briefs, args.verdicts, prompt, bool(args.html))


def prepare_folders(briefs: str, verdicts: str) -> None:
    if verdicts and not os.path.isdir(verdicts):
        raise BadInput(f"{verdicts} is not a folder. Give --verdicts the folder that holds the answers.")
    if briefs:
        if verdicts and os.path.realpath(briefs) == os.path.realpath(verdicts):
            raise BadInput("the briefs would overwrite the answers. Give --briefs another folder.")
        _make_folder(Path(briefs))


def _read_prompt(path: str) -> str:
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_PROMPT_BYTES + 1)
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}. Give --prompt a text file.") from None
    text = decode(data).replace("\r\n", "\n").replace("\r", "\n").strip()
    if not text or len(data) > MAX_PROMPT_BYTES:
        fault = f"over the limit of {MAX_PROMPT_BYTES >> 20} MB" if text else "empty"
        raise BadInput(f"{path} is {fault}. Give --prompt a file that holds the user's request.")
    return text


def _prepare_reports(reports: list[str | None], inputs: list[str]) -> None:
    """Before the work, which may cost money, and not after it."""
    taken = {os.path.realpath(path): "the input" for path in inputs}
    for path in map(Path, filter(None, reports)):
        if path.is_dir():
            raise BadInput(f"{path} is a folder. Give the report a file name.")
        if other := taken.get(os.path.realpath(path)):
            raise BadInput(f"the report would overwrite {other} {path}. Give it another name.")
        taken[os.path.realpath(path)] = "the other report"
        _make_folder(path.parent)


def _make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"the folder {path} cannot be made: {error.strerror}. Give another path.") from None


def _write_reports(report: Report, args: argparse.Namespace) -> None:
    from realitycheck.replay.reports.junit import junit
    from realitycheck.replay.reports.markdown import markdown
    from realitycheck.replay.reports.page import page

    wanted = [(args.html, "w", page), (args.junit, "w", junit), (args.markdown, "w", markdown)]
    for path, mode, render in [*wanted, (os.environ.get("GITHUB_STEP_SUMMARY"), "a", markdown)]:
        if path:
            with open(path, mode, encoding="utf-8", newline="\n") as file:
                file.write(render(report))


def _complain(message: str) -> None:
    print(f"realitycheck: {one_line(message, 1000)}", file=sys.stderr)


def _endings(text: str) -> frozenset[str]:
    names = frozenset(text.lower().replace("-", "_").replace(",", " ").split())
    if names == {"none"}:
        return frozenset()
    if not names or not names.issubset(ENDINGS):
        raise argparse.ArgumentTypeError(f"{plain(text)!r} must be none, or some of {','.join(ENDINGS)}")
    return names


def _jobs(text: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,3}", text):
        raise argparse.ArgumentTypeError(f"{plain(text)!r} must be a whole number from 1 to 9999")
    return int(text)


def _shard(text: str) -> slice:
    found = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text.strip())
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise argparse.ArgumentTypeError(f"{plain(text)!r} must be I/N with I from 1 to N, such as 2/4")
    return slice(int(found[1]) - 1, None, int(found[2]))
