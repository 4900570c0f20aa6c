"""How a replay is run. Plain data, so that it can be sent to other processes."""

from dataclasses import dataclass, field
from typing import Literal

from realitycheck.config.schema import Config, defaults


@dataclass(frozen=True)
class Options:
    judge: Literal["recorded", "off", "live"] = "recorded"
    own_config: Config = field(default_factory=defaults)  # of the user who replays, config_file included
    config_file: str = ""
    briefs: str = ""  # a folder to write requests to
    verdicts: str = ""  # a folder to read answers from
    prompt: str = ""  # the request, for input that lacks it
    detailed: bool = False  # keep each stop's edits and checks, for the page

    @property
    def is_offline(self) -> bool:
        return bool(self.briefs or self.verdicts)
