name: Fake Junimo's plays
description: Runs `smoke run --disposable` when a comment on a pull request asks, and keeps one comment with the results

inputs:
  step:
    description: gate, build, run, publish or report
    required: true
  token:
    description: For gate and report. It needs pull-requests write and actions read.
    default: ${{ github.token }}
  commenter:
    description: The login whose comments the token writes
    default: github-actions[bot]
  request:
    description: For run and report, the gate's output
  arguments:
    description: For run, more arguments for `smoke run --disposable`
  known-hosts:
    description: For run, the hosts' lines for ssh's known_hosts
  folder:
    description: For publish, the run's output
  result:
    description: For report, the result of the job that ran the plays
  outcome:
    description: For report, the run's output
  report-url:
    description: For report, the output of publish

outputs:
  request:
    description: From gate. It is empty unless a run may start.
    value: ${{ steps.program.outputs.request }}
  commit:
    description: From gate, the commit to test
    value: ${{ steps.program.outputs.commit }}
  approval:
    description: From gate, the environment that must approve. It is empty unless the commit is a fork's.
    value: ${{ steps.program.outputs.approval }}
  outcome:
    description: From run, the counts and the failures
    value: ${{ steps.program.outputs.outcome }}
  folder:
    description: From run, its run folder
    value: ${{ steps.program.outputs.folder }}
  report-url:
    description: From publish. It is empty if nothing was published.
    value: ${{ steps.publish.outputs.url }}

runs:
  using: composite
  steps:
    # The step `run` builds nothing, so that no build script sees its secrets.
    - if: inputs.step != 'run' && inputs.step != 'publish'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        rustup toolchain install --profile minimal --no-self-update stable
        cargo +stable build --locked --target-dir "$RUNNER_TEMP/smoke-pr" --package smoke-pr ${WITH_SMOKE:+--package smoke}
      env:
        WITH_SMOKE: ${{ inputs.step == 'build' && 'yes' || '' }}
    - if: inputs.step == 'run' && inputs.known-hosts != ''
      shell: bash
      run: mkdir -p ~/.ssh && printenv KNOWN_HOSTS >>~/.ssh/known_hosts
      env:
        KNOWN_HOSTS: ${{ inputs.known-hosts }}
    - id: program
      if: inputs.step != 'build' && inputs.step != 'publish'
      shell: bash
      run: exec "$RUNNER_TEMP/smoke-pr/debug/smoke-pr" "$STEP"
      env:
        STEP: ${{ inputs.step }}
        GITHUB_TOKEN: ${{ inputs.step != 'run' && inputs.token || '' }}
        COMMENTER: ${{ inputs.commenter }}
        REQUEST: ${{ inputs.request }}
        ARGUMENTS: ${{ inputs.arguments }}
        SMOKE: ${{ runner.temp }}/smoke-pr/debug/smoke
        RESULTS: ${{ runner.temp }}/smoke-results
        RESULT: ${{ inputs.result }}
        OUTCOME: ${{ inputs.outcome }}
        REPORT_URL: ${{ inputs.report-url }}
    - id: publish
      if: inputs.step == 'publish' && inputs.folder != ''
      shell: bash
      run: echo "url=$(python3 "$GITHUB_ACTION_PATH/../scripts/publish.py" "$FOLDER" --prefix "e2e/$GITHUB_RUN_ID")" >>"$GITHUB_OUTPUT"
      env:
        FOLDER: ${{ inputs.folder }}
