#!/usr/bin/env bash
# Runs the examples that are not Rust, and the tests of the scripts. Needs Python 3.11 and Node.js 18.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo test --workspace --no-run --quiet
# shellcheck source=scripts/venv.sh
. scripts/venv.sh
use_venv
PATH=$target/debug:$PATH

pytest --quiet -p no:cacheprovider examples/python scripts/tests
# The example workflow's last step, as it is written there.
step=$(sed -n '$s/.*run: //p' examples/workflow.yml)
report=$(cd examples/node && bash -c "$step") || { echo "$report"; exit 1; }
echo "$report"
# An empty step, or Node.js without a test to run, would pass too.
grep -Eq ' pass [1-9]' <<<"$report"
grep -q ' skipped 0' <<<"$report"
