#!/usr/bin/env bash
# Runs one stack under bots, chaos and callers who vanish, and fails on a leak or a wrong answer.
# The slower tests of the limits run first.
# Usage: scripts/soak.sh [--hour | --seconds N]    Five minutes by default. Linux only.
#        scripts/soak.sh --monitor               Instead, 10,000 rounds of `smoke monitor` (or SOAK_ROUNDS).
set -euo pipefail
cd "$(dirname "$0")/.."

if [ "$*" = --monitor ]; then
    cargo build --release --package smoke
    SOAK_SMOKE=$(realpath "${CARGO_TARGET_DIR:-target}/release/smoke")
    export SOAK_SMOKE
    exec scripts/e2e.sh --ignored --nocapture --exact smoke_monitor_soak::soak
fi

case "$#:${1-}" in
0:) seconds=300 ;;
1:--hour) seconds=3600 ;;
2:--seconds) seconds=$2 ;;
*) seconds= ;;
esac
if [[ ! $seconds =~ ^[0-9]+$ ]]; then
    echo "usage: scripts/soak.sh [--hour | --seconds N | --monitor]" >&2
    exit 64
fi

scripts/e2e.sh --ignored limits::
SOAK_SECONDS=$seconds FAKE_LOG=warn exec scripts/e2e.sh --ignored --nocapture --exact soak::soak
