"""What a shell command does, worked out without running it."""

from realitycheck.evidence.shell.effects import is_inert, may_edit
from realitycheck.evidence.shell.flow import read_script, steps
from realitycheck.evidence.shell.model import Redirect, Script, Status, Step

__all__ = ["Redirect", "Script", "Status", "Step", "is_inert", "may_edit", "read_script", "steps"]
