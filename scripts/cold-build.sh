#!/usr/bin/env bash
# The CPU time of the library's first debug build in a user's crate, against that of version 0.1.0.
# `scripts/bench.sh cold-build` runs it.
set -euo pipefail
cd "$(dirname "$0")/.."

released=01d8c11c1114
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Usage: cpu_seconds NAME WORKSPACE LIBRARY_FOLDER
cpu_seconds() (
    mkdir -p "$work/$1/src"
    cd "$work/$1"
    cp "$2/Cargo.lock" .
    cat >Cargo.toml <<TOML
[package]
name = "user"
edition = "2024"

[dev-dependencies]
fake-junimo = { path = '$2/$3' }

[workspace]
TOML
    echo '#[test] fn starts() { drop(fake_junimo::Stack::start()); }' >src/lib.rs
    # No cache may help. A git dependency is not built incrementally either.
    export CARGO_TARGET_DIR=target CARGO_BUILD_BUILD_DIR=target RUSTC_WRAPPER='' CARGO_INCREMENTAL=0
    cargo fetch --quiet || exit
    env time --format '%U %S' --output cpu cargo test --no-run --quiet --offline || exit
    awk '{ printf "%.1f", $1 + $2 }' cpu
)

today=$(cpu_seconds today "$PWD" crates/fake-junimo)
echo "  today's library: $today s of CPU"
if ! git cat-file -e "$released^{commit}" 2>/dev/null; then
    echo "  This clone lacks $released, the commit of 0.1.0, so there is nothing to compare it with."
    exit 0
fi
mkdir "$work/0.1.0"
git archive "$released" | tar -x -C "$work/0.1.0"
before=$(cpu_seconds before "$work/0.1.0" stack)
echo "  that of 0.1.0: $before s of CPU"
awk "BEGIN { printf \"  today's against 0.1.0's: %.2fx\n\", $today / $before }"
