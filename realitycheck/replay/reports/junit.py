"""JUnit XML: a test case for each session, which fails exactly when the session fails the gate."""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from realitycheck.replay.reports.summary import Report, SessionSummary, reasons, why_it_ends

_NOT_XML = re.compile("[\ufffe\uffff]")  # a report's text has no control characters left


def junit(report: Report) -> str:
    suite = Element("testsuite", name="realitycheck")
    suite.extend(map(_case, report.sessions))
    for error in report.errors:
        case = SubElement(suite, "testcase", classname="realitycheck", name=error["source"])
        SubElement(case, "error", type="unreadable", message=error["message"])
    counts = {"tests": str(len(suite))}
    for name, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        counts[name] = str(len(suite.findall(f"testcase/{tag}")))
    suite.attrib.update(counts)
    root = Element("testsuites", counts)
    root.append(suite)
    ElementTree.indent(root)
    text = _NOT_XML.sub("", ElementTree.tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def _case(session: SessionSummary) -> Element:
    case = Element("testcase", classname="realitycheck", name=session["source"])
    why = why_it_ends(session)
    if session["failures"]:
        failure = SubElement(case, "failure", type=session["outcome"], message="; ".join(session["failures"]))
        failure.text = "\n".join(why)
    elif session["outcome"] != "complete":  # what was not judged is not shown as a pass
        SubElement(case, "skipped", message=" ".join([f"ends {session['outcome']}.", *why]))
    lines = [
        line
        for number, stop in enumerate(session["stops"], 1)
        for line in (f"stop {number}: {stop['outcome']}", *(f"  {reason}" for reason in reasons(stop)))
    ]
    SubElement(case, "system-out").text = "\n".join([*lines, *session["warnings"], *session["limits"]])
    return case
