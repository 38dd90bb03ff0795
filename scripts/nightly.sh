#!/usr/bin/env bash
# The nightly tier. Every stage runs, and the script fails if one did. docs/ci.md lists its variables and files.
# Usage: scripts/nightly.sh [conformance] [bench] [long] [publish]    all four by default
set -uo pipefail
cd "$(dirname "$0")/.." || exit
out="$(realpath -m "${NIGHTLY_DIR:-target/nightly}")"
target="${CARGO_TARGET_DIR:-$PWD/target}"
mkdir -p "$out"

# No build, test or fuzzer inherits a secret. The stage that needs one is lent it.
mapfile -t for_smoke < <(compgen -e | grep -E '^(SMOKE_|SDVD_|API_KEY$|SSH_AUTH_SOCK$)')
mapfile -t for_bucket < <(compgen -e | grep -E '^(S3_|AWS_)')
for name in "${for_smoke[@]}" "${for_bucket[@]}"; do export -n "${name?}"; done
lend() { for name; do export "${name?}"; done; }

# Adds a paragraph to the night's summary, which is also the job's on GitHub.
say() { printf '%s\n\n' "$*" | tee -a "$out/summary.md" ${GITHUB_STEP_SUMMARY:+"$GITHUB_STEP_SUMMARY"}; }

# The run folder that summary.json or diff.json names.
run_dir() { python3 -c 'import json, sys; print(json.load(sys.stdin)["run_dir"])' 2>/dev/null <"$out/$1.json"; }

# shellcheck source=scripts/nightly-conformance.sh
. scripts/nightly-conformance.sh

bench() { NIGHTLY_DIR=$out scripts/bench.sh | tee "$out/bench.txt"; }

long() {
    local status=0 seconds soak fuzzers=(tools/fuzz/fuzz_targets/*.rs)
    # The merge tier installs every tool. Here a test that lacks one is skipped.
    env -u CI PROPTEST_CASES=500 cargo test --workspace --quiet || status=1
    cargo test --workspace --quiet --test conformance -- --ignored || status=1
    scripts/fuzz.sh --build || status=1

    # The soak and the fuzzers take a core each, for the time that is left. The reserve is for the tests of the
    # limits, the start of each fuzzer, Schemathesis and publishing.
    seconds=$((${NIGHTLY_MINUTES:-30} * 60 - SECONDS - 180))
    seconds=$((seconds < 60 ? 60 : seconds > 400 ? 400 : seconds))
    say "The soak has $seconds s, and ${#fuzzers[@]} fuzzers share as much."
    env --default-signal=INT scripts/soak.sh --seconds "$seconds" &
    soak=$!
    FAKECTL="$target/debug/fakectl" scripts/fuzz.sh $(((seconds - 1) / ${#fuzzers[@]} + 1)) || status=1
    wait "$soak" || status=1
    return "$status"
}

# Says what became of one upload, and leaves its link in $link.
upload() {
    link="$(python3 scripts/publish.py "${@:2}" 2>"$out/.publish-error")"
    if [ -n "$link" ]; then say "[$1]($link)"; else say "$(cat "$out/.publish-error")"; fi
    rm -f "$out/.publish-error"
    [ -n "$link" ]
}

# It stops at the first upload that fails, which does not fail the night.
publish() (
    lend "${for_bucket[@]}"
    for name in diff summary; do
        folder="$(run_dir "$name")"
        [ -n "$folder" ] || continue
        upload "The report of smoke ${name/summary/run}" "$folder" || exit 0
        # A fixed address leads to the newest report.
        echo "<!doctype html><meta http-equiv=\"refresh\" content=\"0; url=$link\">" >"$out/report.html"
    done
    for file in report.html drift.svg history.jsonl bench.txt; do
        [ ! -f "$out/$file" ] || upload "$file" "$out/$file" --prefix / || exit 0
    done
)

[ $# -gt 0 ] || set -- conformance bench long publish
for stage in "$@"; do
    case "$stage" in
    conformance) : >"$out/summary.md" ;;
    bench | long | publish) ;;
    *) echo "unknown stage $stage; they are conformance, bench, long and publish" >&2 && exit 64 ;;
    esac
done
failed=()
for stage in "$@"; do
    say "## $stage"
    began=$SECONDS ending=passed
    "$stage" || { failed+=("$stage") && ending='**failed**'; }
    [ "$stage" != publish ] || ending=ended
    say "The stage $stage $ending after $((SECONDS - began)) s."
done
[ "${#failed[@]}" -eq 0 ] || { echo "failed: ${failed[*]}" >&2 && exit 1; }
