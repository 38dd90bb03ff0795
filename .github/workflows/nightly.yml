# Never a merge gate: it may reach a real VPS, which only one run at a time should do.
name: nightly
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
    inputs:
      new_baseline:
        description: Accept the farm as it is now
        type: boolean
        default: false
concurrency:
  group: nightly
  cancel-in-progress: false
permissions:
  contents: read
env:
  NIGHTLY_DIR: nightly
jobs:
  conformance:
    name: conformance
    runs-on: ubuntu-latest
    timeout-minutes: 30
    environment: nightly
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Restore the history
        uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
        with:
          path: nightly/history.jsonl
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: history-
      - name: Restore the baselines
        uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
        with:
          path: |
            nightly/state.enc
            nightly/runs/flakiness.jsonl
          key: baselines-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: baselines-
      - name: Build
        run: cargo build --release --locked -p fakectl -p smoke
      - name: Check the server
        run: scripts/nightly.sh conformance
        env:
          NIGHTLY_BIN: ${{ github.workspace }}/target/release
          SMOKE_TARGET: ${{ secrets.SMOKE_TARGET }}
          SMOKE_SSH_KEY: ${{ secrets.SMOKE_SSH_KEY }}
          SMOKE_KNOWN_HOSTS: ${{ secrets.SMOKE_KNOWN_HOSTS }}
          SMOKE_STATE_KEY: ${{ secrets.SMOKE_STATE_KEY || secrets.SMOKE_SSH_KEY || secrets.SDVD_DOCKER_HOSTS || secrets.API_KEY || secrets.SMOKE_TARGET }}
          SDVD_DOCKER_HOSTS: ${{ secrets.SDVD_DOCKER_HOSTS }}
          API_KEY: ${{ secrets.API_KEY }}
          SMOKE_BUILD: ${{ vars.SMOKE_BUILD }}
          SMOKE_GRADE: ${{ vars.SMOKE_GRADE }}
          SMOKE_FLAGS: ${{ vars.SMOKE_FLAGS }} ${{ inputs.new_baseline && '--new-baseline' || '' }}
      - name: Keep the history
        if: always()
        uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
        with:
          path: nightly/history.jsonl
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Keep the baselines
        if: always()
        uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
        with:
          path: |
            nightly/state.enc
            nightly/runs/flakiness.jsonl
          key: baselines-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Benchmarks
        if: ${{ !cancelled() }}
        run: |
          sudo apt-get update
          sudo apt-get install -y wrk nginx-light libxml2-utils time
          scripts/nightly.sh bench
      - name: Publish
        if: ${{ !cancelled() }}
        continue-on-error: true
        run: scripts/nightly.sh publish
        env:
          S3_ENDPOINT: ${{ secrets.S3_ENDPOINT }}
          S3_BUCKET: ${{ vars.S3_BUCKET }}
          S3_PUBLIC_URL: ${{ vars.S3_PUBLIC_URL }}
          AWS_ACCESS_KEY_ID: ${{ secrets.AWS_ACCESS_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.AWS_SECRET_ACCESS_KEY }}
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        if: always()
        continue-on-error: true
        with:
          name: nightly
          path: |
            nightly/*.*
            nightly/runs/*/
            !nightly/state.enc
            !nightly/runs/*/recording.jsonl
  # A machine of its own, which is given no secret.
  long:
    name: long
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: cargo install --locked cargo-fuzz && pipx install schemathesis
      - run: scripts/nightly.sh long
        env:
          NIGHTLY_MINUTES: 25
      - name: Keep what the fuzzers found
        if: failure()
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: fuzz-findings
          path: tools/fuzz/artifacts
          if-no-files-found: ignore
