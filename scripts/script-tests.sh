#!/usr/bin/env bash
# Runs the examples that are not Rust, and the tests of the scripts. Needs Python 3.11 and Node.js 18.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo test --workspace --no-run --quiet
target="${CARGO_TARGET_DIR:-$PWD/target}"
[ -x "$target/venv/bin/pip" ] || python3 -m venv "$target/venv"
"$target/venv/bin/pip" install --quiet --disable-pip-version-check pytest ruff 'moto[s3]' flask flask-cors
export PATH="$target/debug:$target/venv/bin:$PATH"

ruff check --no-cache scripts/tests/test_install.py
pytest --quiet -p no:cacheprovider examples/python scripts/tests
# The example workflow's last step, as it is written there.
step=$(sed -n '$s/.*run: //p' examples/workflow.yml)
report=$(cd examples/node && bash -c "$step") || { echo "$report"; exit 1; }
echo "$report"
# An empty step, or Node.js without a test to run, would pass too.
grep -Eq ' pass [1-9]' <<<"$report"
grep -q ' skipped 0' <<<"$report"
