# shellcheck shell=bash
# Sourced by the scripts that need tools from PyPI, in the checkout's root.

target=${CARGO_TARGET_DIR:-$PWD/target}

# Puts them on the PATH, from one virtual environment in the target folder.
use_venv() {
    local tools=(pytest docker ruff mypy maturin websockets zizmor 'moto[s3]' flask flask-cors markdown-it-py)
    [ -x "$target/venv/bin/pip" ] || python3 -m venv "$target/venv"
    if [ "$(cat "$target/venv/tools" 2>/dev/null)" != "${tools[*]}" ]; then
        "$target/venv/bin/pip" install --quiet --disable-pip-version-check --no-compile "${tools[@]}"
        echo "${tools[*]}" >"$target/venv/tools"
    fi
    PATH=$target/venv/bin:$PATH
}
