#!/usr/bin/env bash
# Runs the tests of the scripts. Needs Python 3.11.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo test --workspace --no-run --quiet
# shellcheck source=scripts/venv.sh
. scripts/venv.sh
use_venv
PATH=$target/debug:$PATH

pytest --quiet -p no:cacheprovider scripts/tests fake-host/tests
