#!/usr/bin/env bash
# The commit tier: format and lint.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/fmt.sh --check
cargo clippy --workspace --all-targets --all-features --locked -- -D warnings
git ls-files -z '*.sh' .ci/run docker/attach-cli docker/dotnet | xargs -0 shellcheck
