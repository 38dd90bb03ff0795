#!/usr/bin/env bash
# The nightly tier. Every stage runs, and the script fails if one did.
# Usage: scripts/nightly.sh [conformance] [long] [bench] [publish]    all four by default
#
# SMOKE_TARGET   a target as for `smoke run`; else SDVD_DOCKER_HOSTS; else a fake, which tests only the machinery
# SMOKE_BUILD    the BUILD_ID to file evidence under, if the target does not tell it
# SMOKE_FLAGS    more flags for `smoke run` and `smoke diff`, such as --identity FILE
# NIGHTLY_DIR    where reports and the history are kept (target/nightly)
# NIGHTLY_BIN    a folder with fakectl and smoke, instead of a release build
set -uo pipefail
cd "$(dirname "$0")/.." || exit
out="$(realpath -m "${NIGHTLY_DIR:-target/nightly}")"
mkdir -p "$out"

# Writes evidence.patch: what `smoke accept` would add to the ledger.
propose_evidence() {
    local scratch status=0
    scratch="$(mktemp -d)"
    mkdir "$scratch/a" "$scratch/b"
    cp -r observations "$scratch/a"
    cp -r observations "$scratch/b"
    if smoke accept "$1" --observations "$scratch/b/observations" ${SMOKE_BUILD:+--build "$SMOKE_BUILD"}; then
        (cd "$scratch" && git diff --no-index --no-prefix a b) >"$out/evidence.patch"
        echo "To review: git apply $out/evidence.patch"
    else
        status=1
    fi
    rm -rf "$scratch"
    return "$status"
}

conformance() (
    if [ -z "${NIGHTLY_BIN:-}" ]; then
        cargo build --release --quiet -p fakectl -p smoke || exit
    fi
    PATH="${NIGHTLY_BIN:-${CARGO_TARGET_DIR:-$PWD/target}/release}:$PATH"
    real=yes
    if [ -z "${SMOKE_TARGET:-}${SDVD_DOCKER_HOSTS:-}" ]; then
        echo "No SMOKE_TARGET or SDVD_DOCKER_HOSTS: checking a fake, which yields no evidence."
        real=
        stack="$(fakectl up --detach --ports auto --farm sample --json)" || exit
        read -r SMOKE_TARGET control < <(python3 -c 'import json, sys; at = json.load(sys.stdin); print(at["server"], at["control"])' <<<"$stack")
        trap 'fakectl down --ctl "$control" >/dev/null' EXIT
    fi
    read -ra flags <<<"${SMOKE_FLAGS:-}"
    flags+=(--out "$out/runs" --json ${SMOKE_TARGET:+--target "$SMOKE_TARGET"})

    status=0
    rm -f "$out/evidence.patch"
    smoke run "${flags[@]}" >"$out/summary.json" || status=1
    smoke diff "${flags[@]}" >"$out/diff.json" || status=1
    run_dir="$(python3 scripts/drift_history.py "$out")" || status=1
    if [ -n "$real" ] && [ -n "$run_dir" ]; then
        propose_evidence "$run_dir" || status=1
    fi
    exit "$status"
)

long() {
    local status=0
    PROPTEST_CASES=2000 cargo test --workspace --quiet || status=1
    cargo test --workspace --quiet --test conformance -- --ignored || status=1
    scripts/soak.sh || status=1
    scripts/fuzz.sh || status=1
    return "$status"
}

bench() { scripts/bench.sh | tee "$out/bench.txt"; }

publish() { scripts/publish.sh "$out"; }

[ $# -gt 0 ] || set -- conformance long bench publish
failed=()
for stage in "$@"; do
    echo "== $stage"
    case "$stage" in
    conformance) conformance ;;
    long) long ;;
    bench) bench ;;
    publish) publish ;;
    *) echo "unknown stage $stage; they are conformance, long, bench and publish" >&2 && exit 64 ;;
    esac || failed+=("$stage")
done
[ "${#failed[@]}" -eq 0 ] || { echo "failed: ${failed[*]}" >&2 && exit 1; }
