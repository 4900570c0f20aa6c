# Runs Claude Code on a task, and fails the job unless the work was finished.
# Copy it to .github/workflows/. Replace OWNER with the account that you get realitycheck from,
# and main with a commit that you have reviewed.
name: Agent

on:
  workflow_dispatch:
    inputs:
      task:
        description: What the agent should do
        required: true

permissions:
  contents: read

jobs:
  agent:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - name: Install Claude Code and the gate
        run: |
          npm install --global @anthropic-ai/claude-code
          pipx install git+https://github.com/OWNER/realitycheck@main
          realitycheck init

      - name: Run the agent
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          TASK: ${{ inputs.task }}
        run: claude -p --allowedTools Bash,Edit,Write,Read <<< "$TASK"

      # claude -p exits 0 even when the work is unfinished. This step does not, and it needs no key.
      - uses: OWNER/realitycheck@main
        if: ${{ !cancelled() }}

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: realitycheck
          path: realitycheck-reports
