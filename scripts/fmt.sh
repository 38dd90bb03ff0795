#!/usr/bin/env bash
# Formats all Rust code. With --check, it only reports.
set -euo pipefail
cd "$(dirname "$0")/.."

for manifest in . tools/bench tools/fuzz; do
    cargo fmt --manifest-path "$manifest/Cargo.toml" --all -- "$@"
done
# cargo fmt does not follow the modules that `switches!` declares.
git ls-files -z --cached --others --exclude-standard '*/src/switches/*.rs' 'crates/runtime/src/container/*/*.rs' |
    xargs -0 rustfmt --edition 2024 "$@"
