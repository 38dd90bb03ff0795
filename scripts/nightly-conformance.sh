# The nightly's stage `conformance`: checks the target, and compares it with the fake. nightly.sh sources this file.
# shellcheck shell=bash disable=SC2154

# Only ssh reads the key, from a file that goes with the stage. A pasted key may have CRLF, or no last line end.
log_in_with() {
    [ -n "$2" ] || return 0
    (umask 077 && tr -d '\r' <<<"$2" >"$scratch/$1")
    flags+=("--$1" "$scratch/$1")
}

cipher() { SMOKE_STATE_KEY=$SMOKE_STATE_KEY openssl enc -aes-256-cbc -pbkdf2 -pass env:SMOKE_STATE_KEY "$@"; }

# With a key, smoke's memory is kept encrypted, since a pull request's job can read a repository's caches.
open_memory() {
    export SMOKE_STATE_DIR=${SMOKE_STATE_DIR:-$out/state}
    [ -n "${SMOKE_STATE_KEY:-}" ] || return 0
    SMOKE_STATE_DIR=$scratch/state
    [ -f "$out/state.enc" ] || return 0
    cipher -d -in "$out/state.enc" -out "$scratch/state.tgz" 2>/dev/null && tar -xzf "$scratch/state.tgz" -C "$scratch" && return
    [[ " ${flags[*]} " != *" --new-baseline "* ]] || return 0
    say "SMOKE_STATE_KEY does not open the baselines of earlier nights. Restore it, or start anew with --new-baseline."
    return 1
}

keep_memory() {
    [ -n "${SMOKE_STATE_KEY:-}" ] && [ -d "$scratch/state" ] || return 0
    tar -czf - -C "$scratch" state | cipher -out "$out/.state.enc" && mv "$out/.state.enc" "$out/state.enc"
}

start_a_fake() {
    local stack
    say "**No real server was checked.** Neither SMOKE_TARGET nor SDVD_DOCKER_HOSTS is set, so the target is a fake," \
        "which yields no evidence."
    stack="$(fakectl up --detach --ports auto --farm sample --json)" || return
    read -r SMOKE_TARGET control < <(python3 -c 'import json, sys; at = json.load(sys.stdin); print(at["server"], at["control"])' <<<"$stack")
    SMOKE_BUILD='' SMOKE_STATE_KEY=''
    export SMOKE_STATE_DIR=$scratch/state
}

# Accepts the night's recording into a copy of the ledger. One that does not show the game gets the lower grade.
accept_aside() {
    local accept=(smoke accept "$(run_dir diff)" --observations "$scratch/b/observations" ${SMOKE_BUILD:+--build "$SMOKE_BUILD"})
    mkdir "$scratch/a" "$scratch/b"
    cp -r observations "$scratch/a" && cp -r observations "$scratch/b" || return
    "${accept[@]}" ${SMOKE_GRADE:+--grade "$SMOKE_GRADE"} 2>"$scratch/refusal" && return
    [ $? -eq 64 ] && [ -z "${SMOKE_GRADE:-}" ] && "${accept[@]}" --grade isolated 2>"$scratch/refusal" && return
    say "\`smoke accept\` refused the recording:"
    say "$(sed 's/^/    /' "$scratch/refusal")"
    return 1
}

conformance() (
    rm -f "$out"/{evidence.patch,summary.json,diff.json,report.html}
    if [ -z "${NIGHTLY_BIN:-}" ]; then
        cargo build --release --quiet -p fakectl -p smoke || exit
    fi
    PATH="${NIGHTLY_BIN:-$target/release}:$PATH"
    scratch="$(mktemp -d)" control='' status=0
    trap '[ -z "$control" ] || fakectl down --ctl "$control" >/dev/null; rm -rf "$scratch"' EXIT
    read -ra flags <<<"${SMOKE_FLAGS:-}"
    if [ -z "${SMOKE_TARGET:-}${SDVD_DOCKER_HOSTS:-}" ]; then
        start_a_fake || exit
    else
        lend "${for_smoke[@]}"
        export -n SMOKE_SSH_KEY SMOKE_STATE_KEY
        log_in_with identity "${SMOKE_SSH_KEY:-}"
        log_in_with known-hosts "${SMOKE_KNOWN_HOSTS:-}"
        open_memory || exit
    fi
    flags+=(--out "$out/runs" --json ${SMOKE_TARGET:+--target "$SMOKE_TARGET"})
    # Left to itself, diff takes the profile that fits best, and would not see an upgrade.
    profile=()
    if [ -n "${SMOKE_BUILD:-}" ] && fakectl builds "$SMOKE_BUILD" >/dev/null 2>&1; then
        profile=(--build "$SMOKE_BUILD")
    fi

    smoke run "${flags[@]}" >"$out/summary.json" || status=1
    smoke diff "${flags[@]}" "${profile[@]}" >"$out/diff.json" || status=1
    keep_memory || status=1
    folder="$(run_dir summary)" && [ -n "$folder" ] && say "$(cat "$folder/summary.md")"
    discrepancies="$(python3 scripts/drift_history.py "$out")" || status=1
    if [ -z "$discrepancies" ]; then
        say "The target could not be compared with the fake."
        exit 1
    fi
    say "Discrepancies with the fake: $discrepancies."

    # Without any, accept still says whether the server is the build that it should be.
    if [ -z "$control" ] && { [ "$discrepancies" -gt 0 ] || [ -n "${SMOKE_BUILD:-}" ]; }; then
        accept_aside >"$scratch/said" || { cat "$scratch/said" && exit 1; }
        if [ "$discrepancies" -gt 0 ]; then
            say "$(sed '/^\(Wrote\|Serve it\) /d; s/^/    /' "$scratch/said")"
            (cd "$scratch" && git diff --no-index --no-prefix a b) >"$out/evidence.patch"
            say "To make the fake follow, review and apply \`evidence.patch\`."
        fi
    fi
    exit "$status"
)
