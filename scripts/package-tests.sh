#!/usr/bin/env bash
# Packs the debug binaries, installs the packages as a user would, and runs their tests and the examples on them.
#
# Usage: scripts/package-tests.sh [python|node|go|testcontainers|tutorials]...    By default, the first three.
# Needs Python 3.10, Node.js 18, Go, and Docker's CLI with Compose 2. The last two need the images of $FAKE_TAG.
# shellcheck disable=SC2317,SC2329 # The parts are called by name.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/venv.sh
. scripts/venv.sh

[ $# -gt 0 ] || set -- python node go
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export PIP_DISABLE_PIP_VERSION_CHECK=1

# Nothing may come from the checkout but the tests.
cp -R examples/{panel,bot,go,testcontainers} packages/python/tests packages/node/test "$work"
mkdir "$work/binaries"
# Without their symbols, they pack in half the time.
for program in fakectl smoke fake-{server,steam,client}; do strip -o "$work/binaries/$program" "$target/debug/$program"; done
kinds=(wheel npm)
[[ " $* " != *" tutorials "* ]] || kinds+=(archive)
scripts/pack.sh "$work/binaries" "$work/dist" "${kinds[@]}"
wheel=$(echo "$work"/dist/*.whl)

wanted=()
[[ " $* " != *" python "* ]] || wanted+=(pytest-xdist -r examples/panel/requirements.txt)
[[ " $* " != *" testcontainers "* ]] || wanted+=(pytest testcontainers)
if [ ${#wanted[@]} -gt 0 ]; then
    python3 -m venv "$work/venv"
    "$work/venv/bin/pip" install --quiet --no-compile "$wheel" "${wanted[@]}"
fi

# The environment is not activated, so fakectl is not on the PATH.
pytest_in() { (cd "$work/$1" && "$work/venv/bin/pytest" --quiet "${@:2}"); }

test_python() {
    if ! docker compose version >/dev/null 2>&1; then
        mkdir -p "$work/docker/cli-plugins"
        ln -s "$(command -v docker-compose)" "$work/docker/cli-plugins"
        local -x DOCKER_CONFIG=$work/docker
    fi
    FAKE_JUNIMO_WHEEL=$wheel pytest_in tests --numprocesses 2
    pytest_in panel
    pytest_in panel --numprocesses 2
}

test_node() {
    local report
    mv "$work/test" "$work/bot"
    cp packages/node/test/types.mts "$work/bot/test/types.cts"
    (cd "$work/bot" && npm install --save-dev --offline --ignore-scripts --no-audit --no-fund --silent "$work"/dist/*.tgz)
    (cd "$work/bot" && tsc --noEmit --strict --module node16 --target es2022 --lib es2022 test/types.{mts,cts})
    report=$(cd "$work/bot" && node --test --test-reporter=spec ./*.test.mjs test/*.test.*) || { echo "$report" && exit 1; }
    echo "$report"
    # Node.js passes without a test to run, too.
    grep -Eq ' pass [1-9]' <<<"$report"
}

test_go() {
    local step unformatted
    unformatted=$(gofmt -d examples/go)
    [ -z "$unformatted" ] || { echo "$unformatted" && exit 1; }
    # The example workflow's last step, as it is written there.
    step=$(sed -n '$s/.*run: //p' examples/workflow.yml)
    (cd "$work/go" && PATH=$work/binaries:$PATH bash -c "$step") | tee "$work/go.txt"
    grep -q '^ok' "$work/go.txt"
}

test_testcontainers() {
    # Ryuk, which clears up after a killed run, is an image from a registry.
    TESTCONTAINERS_RYUK_DISABLED=true pytest_in testcontainers
}

test_tutorials() {
    # Only the runner uses these tools, so they stay off the PATH.
    (use_venv)
    mkdir "$work/archive"
    tar -xzf "$work"/dist/*.tar.gz -C "$work/archive" --strip-components 1
    "$target/venv/bin/python" scripts/links.py "$work/archive/share/doc/fake-junimo"
    SERVER_IMAGE=fake-junimo/server:${FAKE_TAG:-latest} CLIENT_IMAGE=fake-junimo/test-client:${FAKE_TAG:-latest} \
        STEAM_IMAGE=fake-junimo/steam-service:${FAKE_TAG:-latest} \
        "$target/venv/bin/python" scripts/tutorials.py "$work/dist" docs/tutorials/*.md
}

# They mostly wait for other processes, so they run side by side.
pids=() status=0
for part in "$@"; do
    "test_$part" >"$work/$part.log" 2>&1 &
    pids+=($!)
done
for pid in "${pids[@]}"; do
    wait "$pid" || { status=1 && echo "error: the part $1 failed" >>"$work/$1.log"; }
    cat "$work/$1.log"
    shift
done
exit $status
