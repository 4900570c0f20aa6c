name: realitycheck
description: Fail the job unless the coding agent's session ended complete.

inputs:
  path:
    description: Captures, transcripts or folders, one a line. If empty, this checkout's latest session.
    default: ""
  fail-on:
    description: The endings that fail the job, with commas between, or none.
    default: blocked,released,handed_back,incomplete,unjudged,needs_user,waiting,idle
  judge:
    description: recorded, off or live.
    default: recorded
  config:
    description: A config file to lay over each session's own settings.
    default: ""
  prompt:
    description: A file with the user's request, for input that lacks it.
    default: ""
  check:
    description: true to also fail when a decision differs from the recorded one.
    default: "false"
  shard:
    description: I/N, to replay one part of the files in a matrix.
    default: 1/1
  reports:
    description: The folder for report.html, junit.xml and the exported capture.
    default: realitycheck-reports

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.11"
        update-environment: false

    - name: Install realitycheck
      id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        venv="$RUNNER_TEMP/realitycheck"
        "$PYTHON" -I -m venv "$venv"
        scripts="$venv/bin"
        if [ -d "$venv/Scripts" ]; then scripts="$venv/Scripts"; fi
        "$scripts/python" -I -m pip install --quiet --disable-pip-version-check \
          --constraint "$GITHUB_ACTION_PATH/requirements.lock" "$GITHUB_ACTION_PATH"
        echo "program=$scripts/realitycheck" >> "$GITHUB_OUTPUT"

    # Inputs travel as variables, so that no input is ever read as shell code.
    - name: Replay
      shell: bash
      env:
        PROGRAM: ${{ steps.install.outputs.program }}
        INPUTS: ${{ inputs.path }}
        FAIL_ON: ${{ inputs.fail-on }}
        JUDGE: ${{ inputs.judge }}
        CONFIG: ${{ inputs.config }}
        REQUEST: ${{ inputs.prompt }}
        CHECK: ${{ inputs.check }}
        SHARD: ${{ inputs.shard }}
        REPORTS: ${{ inputs.reports }}
      run: |
        options=(--fail-on="$FAIL_ON" --judge="$JUDGE" --config="$CONFIG" --prompt="$REQUEST" --shard="$SHARD")
        options+=(--html="$REPORTS/report.html" --junit="$REPORTS/junit.xml")
        case "$CHECK" in
          true | True | TRUE) options+=(--check) ;;
          false | False | FALSE) ;;
          *) echo "realitycheck: the input check must be true or false." >&2; exit 2 ;;
        esac
        paths=()
        while read -r path; do
          path="${path%$'\r'}"
          if [ -n "$path" ]; then paths+=("$path"); fi
        done <<< "$INPUTS"
        if [ ${#paths[@]} -eq 0 ]; then
          paths=("$REPORTS/session.jsonl")
          "$PROGRAM" export --out="${paths[0]}"
        fi
        # The summary quotes the session, which must not be able to give the runner commands.
        token="$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')"
        echo "::stop-commands::$token"
        trap 'echo "::$token::"' EXIT
        "$PROGRAM" replay "${options[@]}" -- "${paths[@]}" 2>&1
