#!/usr/bin/env bash
# The commit tier: format and lint.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo fmt --all --check
for manifest in tools/bench tools/fuzz; do
    cargo fmt --check --manifest-path "$manifest/Cargo.toml"
done
cargo clippy --workspace --all-targets --all-features --locked -- -D warnings
git ls-files -z '*.sh' .ci/run docker/attach-cli docker/dotnet | xargs -0 shellcheck
