# Never a merge gate: it may reach a real VPS, which only one run at a time should do.
name: nightly
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
concurrency: nightly
permissions:
  contents: read
jobs:
  nightly:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      - uses: actions/cache/restore@v4
        with:
          path: nightly/history.jsonl
          key: history-${{ github.run_id }}
          restore-keys: history-
      - run: sudo apt-get update && sudo apt-get install -y wrk nginx-light
      - run: cargo install --locked cargo-fuzz && pipx install schemathesis
      - run: mkdir -p ~/.ssh && printenv KNOWN_HOSTS >>~/.ssh/known_hosts
        env:
          KNOWN_HOSTS: ${{ secrets.SMOKE_KNOWN_HOSTS }}
      - run: scripts/nightly.sh
        env:
          NIGHTLY_DIR: nightly
          SMOKE_TARGET: ${{ secrets.SMOKE_TARGET }}
          SMOKE_BUILD: ${{ vars.SMOKE_BUILD }}
          SDVD_DOCKER_HOSTS: ${{ secrets.SDVD_DOCKER_HOSTS }}
          API_KEY: ${{ secrets.API_KEY }}
          S3_ENDPOINT: ${{ secrets.S3_ENDPOINT }}
          S3_BUCKET: ${{ vars.S3_BUCKET }}
          AWS_ACCESS_KEY_ID: ${{ secrets.AWS_ACCESS_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.AWS_SECRET_ACCESS_KEY }}
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: nightly/history.jsonl
          key: history-${{ github.run_id }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: nightly
          path: |
            nightly/*.*
            nightly/runs/*/report.html
