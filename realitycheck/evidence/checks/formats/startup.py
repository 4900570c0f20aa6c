"""What is printed when a check never gets as far as the code."""

from realitycheck.evidence.checks.formats.model import Rules

CANNOT_START: Rules = {
    "not found": r".*: (?:command )?not found(?:: \S+)?$|ERROR: (?:file or directory )?not found|"
    r".*Command \S+ not found|.*executable file not found",
    "is not recognized as": r".* is not recognized as (?:an internal|the name)",
    "No module named": r"\S*python[\w.]*: No module named",
    "No such file or directory": r"(?:\S*sh|env|timeout|make): .*No such file or directory$|"
    r"\S*python[\w.]*: can't open",
    "Permission denied": r"\S*sh: .*Permission denied$",
    "issing script": r"(?:npm (?:error|ERR!)|\[?ERR_PNPM_NO_SCRIPT\]?) +[Mm]issing script",
    "_NO_SCRIPT": r"\S* ?\[?ERR_PNPM_\w*NO_SCRIPT",
    ", exiting with code 1": "No test(?:s| files) found",
    "Error: No test": "Error: No test(?:s| files) found",
    "Unknown command": 'Unknown command: "',
    "configured to use": r"\S*ERROR\S* This project is configured to use",
    "Script not found": "error: Script not found",
    "find a script named": "Usage Error: ",
    "No workspaces found": "npm (?:error|ERR!) No workspaces found",
    "package.json": r"npm (?:error|ERR!) enoent|\[?ERR_PNPM_NO_(?:PKG|IMPORTER)",
    "could not determine executable": "npm ",
    "not the tsc command": ".*This is not the tsc command",
    "No rule to make target": r"g?make: \*\*\* No rule to make target \S+\. ",
    "no makefile found": "g?make: ",
    "does not contain recipe": "error: ",
    "no task ": "mise ERROR no task",
    "Failed to spawn": "error: Failed to spawn",
    "unrecognized ": r"(?:\S+ )?error: unrecognized (?:arguments|subcommand|option|command)",
    "nknown option": r"(?i)(?:\S*error\]?:? +(?:TS\d+: )?)?unknown option",
    "Unrecognized ": r"(?:● )?Unrecognized (?:CLI Param|option)",
    "Invalid option": "Invalid option '",
    "error: ": r"error: (?:unexpected argument|no such (?:sub)?command|could not find `Cargo|"
    r"no test target|package ID spec)|mypy: error: [Cc]an",
    "flag provided but not defined": "flag provided",
    "main module": "go: |pattern ",
    "error TS505": r"error TS505[78]",
    "No files matching the pattern": r"(?:\[error\] )?No files matching",
    "there is no POM": r"\[ERROR\]",
    "not found in root project": ".*Task ",
    "MSB1003": ".*error MSB1003",
    "Docker daemon": ".*Cannot connect to the Docker daemon",
    "response from daemon": ".*Error response from daemon",
    "is not running": r'service "\S+" is not running',
}
