#!/usr/bin/env bash
# The fast layer: real processes on loopback.
# Usage: scripts/e2e.sh [FILTER]    KEEP=1 leaves the last stack up.
set -euo pipefail
cd "$(dirname "$0")/.."

# The same selection as `cargo test --workspace`, so that the two share one build.
cargo test --workspace --no-run --quiet
exec cargo test --workspace --test e2e -- "$@"
