#!/usr/bin/env bash
# Builds the programs for this machine, and packs them into target/dist.
#
# Usage: scripts/dist.sh [--glibc VERSION] [archive|wheel|npm]...    By default, all three.
#   --glibc  on Linux, link for this glibc and not the machine's own. Needs cargo-zigbuild, from PyPI.
set -euo pipefail
cd "$(dirname "$0")/.."

usage() { echo "usage: scripts/dist.sh [--glibc VERSION] [archive|wheel|npm]..." >&2 && exit 64; }
glibc=''
if [ "${1:-}" = --glibc ]; then
    glibc=${2:-}
    shift 2 || usage
fi
[ $# -gt 0 ] || set -- archive wheel npm

# The build takes minutes, so a missing tool is named first.
need() { command -v "$1" >/dev/null || { echo "error: $1 is needed $2" >&2 && exit 1; }; }
need cargo "to build the programs"
programs=(fakectl smoke)
for kind in "$@"; do
    case $kind in
    archive) programs+=(fake-server fake-steam fake-client) ;;
    wheel) need python3 "for the wheel" ;;
    npm) need npm "for the npm packages" ;;
    *) usage ;;
    esac
done

flags=(--release --locked "${programs[@]/#/--bin=}")
if [ -z "$glibc" ]; then
    built=${CARGO_TARGET_DIR:-target}/release
    cargo build "${flags[@]}"
else
    host=$(rustc --print host-tuple)
    built=${CARGO_TARGET_DIR:-target}/$host/release
    cargo zigbuild --target "$host.$glibc" "${flags[@]}"
    needed=$(objdump -T "${programs[@]/#/$built/}" | grep -o 'GLIBC_[0-9][0-9.]*' | sort -V | tail -n 1)
    printf '%s\n' "$needed" "GLIBC_$glibc" | sort -C -V || { echo "error: the binaries need $needed" >&2 && exit 1; }
    set -- --glibc "$glibc" "$@"
fi
scripts/pack.sh "$built" target/dist "$@"
