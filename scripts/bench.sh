#!/usr/bin/env bash
# Every figure in docs/speed.md. Needs Linux, wrk, nginx, ssh, xmllint, Python, npm and GNU time.
# Usage: scripts/bench.sh [NAME...]    for example: throughput whole-test
set -euo pipefail
cd "$(dirname "$0")/.."
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$PWD/target}" PATH="$PATH:/usr/sbin"

cold_build() { printf '\ncold-build\n' && scripts/cold-build.sh; }

# This part needs none of the builds below.
if [[ " $* " = *" cold-build "* ]]; then
    cold_build
    mapfile -t others < <(printf '%s\n' "$@" | grep -vx cold-build)
    [ ${#others[@]} -gt 0 ] || exit 0
    set -- "${others[@]}"
fi

cargo build --release --quiet -p fakectl -p smoke
cargo build --release --quiet --manifest-path tools/bench/Cargo.toml
if [ $# = 0 ] || [[ " $* " = *" packages "* ]]; then
    export BENCH_PACKAGES=$CARGO_TARGET_DIR/bench-packages
    tools/bench/packages/install.sh "$CARGO_TARGET_DIR/release" "$BENCH_PACKAGES" >&2
fi
echo "Medians, with the 10th and 90th percentiles. $(nproc) cores, load $(cut -d' ' -f1 /proc/loadavg)."
"$CARGO_TARGET_DIR/release/bench" "$@"
[ $# -eq 0 ] || exit 0

printf '\nyear\n'
cargo bench --quiet -p junimo-farm --bench year

printf '\nfast layer\n'
cargo test --workspace --no-run --quiet
TIMEFORMAT='  scripts/e2e.sh, once built: %R s, with %U s of user and %S s of system time'
time scripts/e2e.sh >/dev/null 2>&1

# The nightly's 30 minutes have no room for two cold builds.
[ -n "${NIGHTLY_DIR:-}" ] || cold_build
