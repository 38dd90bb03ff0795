#!/usr/bin/env bash
# Fuzzes each parser, then the control API of a stack of its own.
# Usage: scripts/fuzz.sh [SECONDS [TARGET...]]    20 s for each by default; `control` is the control API.
#        scripts/fuzz.sh --build                  Only builds the targets.
# Needs `cargo install --locked cargo-fuzz` and `pip install schemathesis`.
set -euo pipefail
cd "$(dirname "$0")/.."

# The same versions as the product.
cp Cargo.lock tools/fuzz/
# Sanitizers need a nightly compiler, and the parsers have no unsafe code.
build=(--fuzz-dir tools/fuzz --dev --sanitizer none)
[ "${1-}" != --build ] || exec cargo fuzz build "${build[@]}"

seconds=${1:-20}
targets=("${@:2}")
[ "${#targets[@]}" -gt 0 ] || mapfile -t targets < <(cargo fuzz list --fuzz-dir tools/fuzz && echo control)
fakectl=${FAKECTL:-${CARGO_TARGET_DIR:-$PWD/target}/debug/fakectl}
[ -n "${FAKECTL-}" ] || cargo build --quiet -p fakectl
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The project's own files are the first inputs.
seed() {
    local corpus=$2
    case $1 in
    farm_file) cp crates/farm/sample.toml "$corpus" ;;
    record) cp crates/farm/tests/core/golden/* "$corpus" ;;
    scenario) cp crates/control/scenarios/* "$corpus" ;;
    save_file)
        "$fakectl" exec --farm sample --state-dir "$scratch/state" -- true 2>/dev/null
        cp "$scratch"/state/saves/Saves/*/* "$corpus"
        python3 -m zipfile -c "$corpus/saves.zip" "$scratch"/state/saves/Saves/*
        ;;
    upload) tar -cf "$corpus/plain.tar" -C crates/control scenarios && gzip -kf "$corpus/plain.tar" ;;
    save | settings | server_json | dotnet_json)
        "$fakectl" exec --farm sample --state-dir "$scratch/state" -- true 2>/dev/null
        cp "$scratch"/state/settings/*.json "$scratch"/state/saves/Saves/*/* "$corpus"
        ;;
    esac
}

# The words that a parser knows are the short strings of its source.
words() {
    local sources
    case $1 in
    commands) sources=(crates/farm/src/{chat,console}/) ;;
    env_file) sources=(crates/runtime/src/env_file.rs) ;;
    journal) sources=(crates/runtime/src/secrets) ;;
    player_script) sources=(fake-client/src/bin) ;;
    save_file) sources=(crates/save-file/src) ;;
    scenario) sources=(crates/control/src/scenario) ;;
    smoke_input) sources=(crates/smoke-core/src/{reach,mask}) ;;
    smoke_screen) sources=(crates/smoke-core/src/{mp4.rs,reach/rfb.rs}) ;;
    switch_values) sources=(crates/runtime/src/container/wire ./*/src/switches) ;;
    *) sources=(crates/farm/src/settings fake-host/src/shell) ;;
    esac
    LC_ALL=C grep -rohE '"[] !#-[^-~]{1,30}"' "${sources[@]}" | sort -u
}

fuzz_parser() {
    mkdir -p "tools/fuzz/corpus/$1"
    seed "$1" "tools/fuzz/corpus/$1"
    words "$1" >"$scratch/words"
    cargo fuzz run "${build[@]}" "$1" -- -max_total_time="$seconds" -timeout=10 \
        -dict="$scratch/words" -verbosity=0 -print_funcs=0 -print_final_stats=1
}

# /down would end the stack, and the other two wait by design. A well-formed request can still name a switch
# that does not exist, so not every one is accepted.
fuzz_control() {
    # shellcheck disable=SC2016
    (cd "$scratch" && "$fakectl" exec --farm sample --clock manual -- sh -c '
        schemathesis run "$FAKECTL_URL/openapi.json" --max-examples "$0" --request-timeout 30 \
            --checks all --exclude-checks positive_data_acceptance \
            --exclude-path /down --exclude-path /calls/next --exclude-path /calls/verify' "$seconds")
}

failed=()
for target in "${targets[@]}"; do
    echo "== $target"
    if [ "$target" = control ]; then fuzz_control; else fuzz_parser "$target"; fi || failed+=("$target")
done
if [ "${#failed[@]}" -gt 0 ]; then
    echo "findings in: ${failed[*]}" >&2
    exit 1
fi
