"""Which steps of a shell command are checks, and how each one came out."""

from realitycheck.evidence.checks.finder import find_checks, out_of_sight, overall_outcome
from realitycheck.evidence.checks.model import KINDS, CheckRun, Summary
from realitycheck.evidence.checks.summaries import read_summary

__all__ = ["KINDS", "CheckRun", "Summary", "find_checks", "out_of_sight", "overall_outcome", "read_summary"]
