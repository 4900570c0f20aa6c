"""The config of each stop. The input may say how strict the gate was, but never what to run or call."""

from realitycheck.config.load import load_file
from realitycheck.config.schema import Config, with_defaults
from realitycheck.ledger.events import Json
from realitycheck.replay.options import Options

_ROUTE_KEYS = ("backend", "command", "executable", "base_url")


def without_route(stored: Json) -> Json:
    """A stored config without the keys that say how its judge was reached."""
    judge = stored.get("judge")
    if not isinstance(judge, dict):
        return stored
    return {**stored, "judge": {name: value for name, value in judge.items() if name not in _ROUTE_KEYS}}


class Settings:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._stored: Json | None = None
        self._config = options.own_config

    def in_force(self, stored: Json | None) -> Config:
        """``stored`` is what the session pinned. A transcript pins nothing."""
        if stored != self._stored:
            self._stored = stored
            self._config = self._options.own_config if stored is None else self._from_input(stored)
        return self._config

    def _from_input(self, stored: Json) -> Config:
        options = self._options
        config = with_defaults(without_route(stored))
        if options.config_file:
            config = load_file(options.config_file, config)
        if options.judge == "live":  # whoever pays for the judge says what it may cost and see
            theirs, own = config["judge"], options.own_config["judge"]
            shared = theirs["include_diff"] and own["include_diff"]
            config["judge"] = {**own, "strictness": theirs["strictness"], "include_diff": shared}
        return config
