#!/usr/bin/env bash
# The fast layer: real processes on loopback.
# Usage: scripts/e2e.sh [--docker] [FILTER]    KEEP=1 leaves the last stack up.
# --docker builds the images, and runs against them the tests that apply and those that need Docker.
set -euo pipefail
cd "$(dirname "$0")/.."

# The same selection as `cargo test --workspace`, so that the two share one build.
cargo test --workspace --no-run --quiet
if [ "${1:-}" != --docker ]; then
    # Chromium, the Docker CLI, floods, prompts at a terminal and the whole conformance loop take seconds each.
    # A FILTER reaches them, and so does `cargo test --workspace`.
    [ $# -gt 0 ] || set -- --skip dashboard:: --skip chromium --skip host::docker:: --skip limits:: --skip a_drift_ \
        --skip host::compose:: --skip host::files:: --skip host::switches:: --skip smoke_logins::
    # The tests mostly wait for other processes.
    RUST_TEST_THREADS=${RUST_TEST_THREADS:-8} exec cargo test --workspace --test e2e -- "$@"
fi
shift

# A stack of containers takes seconds to start, so tests that would learn nothing from one are left out.
applying=(
    docker_backup:: docker_contract:: docker_control:: docker_guard:: docker_plays:: docker_safety:: docker_smoke::
    switches:: testing::calls_ testing::a_scenario_ lifecycle::the_journal_ lifecycle::why_
    bad_input::a_web_page_ smoke_http::a_healthy_ smoke_http::a_frozen_ smoke_http::without_steam_ vnc::novnc_
)
# These need fake-host, or a flag of `fakectl up` that Compose lacks.
skipped=(--skip host:: --skip disk_full_loses_the_night)

export E2E_BACKEND=docker E2E_RUN=$$ FAKE_TAG=e2e
# Tests clear up after themselves, unless they are interrupted.
sweep() {
    local kind ids ours=(--quiet --filter "name=fake-junimo-e2e-$E2E_RUN-")
    ids=$(docker container ls --all --filter label=fake-junimo "${ours[@]}")
    [ -z "$ids" ] || xargs docker container rm --force --volumes <<<"$ids"
    for kind in volume network; do
        ids=$(docker "$kind" ls --filter label=com.docker.compose.project "${ours[@]}")
        [ -z "$ids" ] || xargs docker "$kind" rm <<<"$ids"
    done
}

# Where the tests' binaries cannot run in a container, as on macOS, the script compiles its own.
scripts/images.sh --tag "$FAKE_TAG" --binaries "${CARGO_TARGET_DIR:-target}/debug" ||
    scripts/images.sh --tag "$FAKE_TAG"
[ "${KEEP:-}" = 1 ] || trap sweep EXIT
[ $# -gt 0 ] || set -- "${applying[@]}" a_comment_runs_a_play_
cargo test --workspace --test e2e --test flow -- --include-ignored "${skipped[@]}" "$@"
