"""Set up each client's home as a user who has logged in and trusted the project would have it.

Each function adds to the files that are there, and returns the client's environment.
"""

import json
import tomllib

import tomli_w

from realitycheck.hosts.claude.overlap import main_work_tree
from realitycheck.workspace.locate import project_root
from tests.support.clients.endpoint import URL

DUMMY_KEY = "dummy-key-for-the-local-mock"


def claude(home, project):
    answers = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": [DUMMY_KEY[-20:]], "rejected": []},
        "projects": {str(project): {"hasTrustDialogAccepted": True}},
    }
    add_settings(home / ".claude" / ".claude.json", answers)
    return {
        "ANTHROPIC_API_KEY": DUMMY_KEY,
        "ANTHROPIC_BASE_URL": URL,
        "CLAUDE_CODE_TMPDIR": str(home / "tmp"),
        "CLAUDE_CONFIG_DIR": str(home / ".claude"),
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
        "DISABLE_TELEMETRY": "1",
        "DISABLE_ERROR_REPORTING": "1",
    }


def codex(home, project):
    provider = {
        "name": "scripted",
        "base_url": f"{URL}/v1",
        "env_key": "OPENAI_API_KEY",
        "request_max_retries": 0,
        "stream_max_retries": 0,
    }
    config = {
        "model": "gpt-5.5",
        "model_provider": "scripted",
        "model_providers": {"scripted": provider},
        "check_for_update_on_startup": False,
        "features": {"daemon_auto_start": False},  # it would outlive the run, and its network
        "analytics": {"enabled": False},
        "notice": {"model_migrations": {"gpt-5.5": "gpt-6-sol"}},  # the offer of a newer model, declined
        "projects": {str(_repository(project)): {"trust_level": "trusted"}},
    }
    add_settings(home / ".codex" / "config.toml", config)
    return {"OPENAI_API_KEY": DUMMY_KEY}


def _repository(project):
    """What Codex asks the user to trust: the main work tree, if there is one."""
    return main_work_tree(project_root(str(project)))


def gemini(home, project):
    settings = {
        "model": {"name": "gemini-2.5-pro"},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
    }
    add_settings(home / ".gemini" / "settings.json", settings)
    add_settings(home / ".gemini" / "trustedFolders.json", {str(project): "TRUST_FOLDER"})
    return {"GEMINI_API_KEY": DUMMY_KEY, "GOOGLE_GEMINI_BASE_URL": URL}


def add_settings(path, settings):
    """Add to a JSON or TOML file the settings that it does not have yet."""
    loads, dumps = (tomllib.loads, tomli_w.dumps) if path.suffix == ".toml" else (json.loads, json.dumps)
    present = loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    merged = _merged(settings, present)
    if merged != present:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dumps(merged), encoding="utf-8")


def _merged(weak, strong):
    if not (isinstance(weak, dict) and isinstance(strong, dict)):
        return strong
    return weak | {key: _merged(weak.get(key), value) for key, value in strong.items()}
