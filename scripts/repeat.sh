#!/usr/bin/env bash
# Looks for flaky tests: runs the whole suite again and again while every core is busy.
# Usage: scripts/repeat.sh [TIMES]    50 by default; stops at the first failure
set -euo pipefail
cd "$(dirname "$0")/.."

cargo test --workspace --no-run --quiet
log="$(mktemp)"
burners=()
trap 'kill "${burners[@]}"; rm -f "$log"' EXIT
for _ in $(seq "$(nproc)"); do
    (while :; do :; done) &
    burners+=($!)
done
for run in $(seq "${1:-50}"); do
    cargo test --workspace --quiet >"$log" 2>&1 || { cat "$log" && echo "run $run failed" && exit 1; }
    echo "run $run passed"
done
